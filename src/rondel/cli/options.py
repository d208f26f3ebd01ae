"""Options that several commands share."""

from argparse import _ActionsContainer


def add_form(parser: _ActionsContainer, required: bool = False) -> None:
    parser.add_argument(
        "--form",
        metavar="F",
        required=required,
        help="a name (see `rondel forms`), a scheme like 'ABAB CDCD', or a file",
    )
    parser.add_argument(
        "--meter",
        metavar="M",
        help="like iambic-pentameter or 8-syllables, in place of the form's; several, with commas, take turns",
    )


def add_pronunciations(parser: _ActionsContainer) -> None:
    parser.add_argument("--pronunciations", metavar="FILE", help="your own, in lines like 'Siobhan: shiv-AWN'")


def add_json(parser: _ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON Lines, one object a piece")


def add_track(parser: _ActionsContainer) -> None:
    parser.add_argument("--track", metavar="N", help="the number or name of the voice or track that has the melody")

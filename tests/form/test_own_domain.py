from rondel.form import Domain, Relation, check
from rondel.synthesis import infer_program

NUMBERS = Domain("numbers", {"same-digit": Relation(lambda a, b: float(a % 10 == b % 10))}, int, part="number")


def test_a_new_domain_needs_no_change_to_the_core():
    program = infer_program([[11, 22], [31, 42, 7]], NUMBERS)
    assert program.prototype_of == (0, 1, 0, 1, 4)
    assert check([[5, 6], [15, 26, 3]], program.form, NUMBERS)
    report = check([[5, 6], [15, 27, 3]], program.form, NUMBERS)
    assert str(report) == "number 4: 'same-digit' does not hold (number 2)"

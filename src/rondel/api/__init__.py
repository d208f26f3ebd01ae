"""The verbs that `rondel` exports, a file each.

A verb that writes reads its inputs into one request, hands that to a writer, and saves what comes back.
"""

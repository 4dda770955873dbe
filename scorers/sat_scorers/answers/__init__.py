"""The marked answer: drop reasoning, find the last mark, undo markup, parse a value.

Replies can be huge or degenerate. So each pattern here and in `prose` either is bounded or cannot
backtrack, context is seen only through the short windows of `before` and `after`, and what scans
to the end of the text is called once, never once for each match.
"""

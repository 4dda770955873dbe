"""What the proof tasks tell a model: the question, the three kinds of step, and one example."""

CLAUSES = """\
Below is a Boolean formula, with one numbered clause on each line. A clause is a list of \
literals: a positive number k means "variable k is true", and its opposite -k means "variable k \
is false". A clause holds if at least one of its literals does, and the formula is satisfied if \
every clause holds.

Find an assignment that satisfies the formula, or prove that none does.

A proof is a list of steps, one on each line. At the start no literal is true or false. There \
are three kinds of step:
- "assume L" makes the literal L true, as an assumption. L must not be false.
- "L by C" makes L true because clause C leaves no other way: L is in C and is not false, and \
every other literal of C is false.
- "conflict C" says that every literal of clause C is false. This withdraws the latest assumption \
that is still open, with all that followed it, and makes its opposite true. That opposite is no \
assumption and needs no step. A conflict with no assumption open completes the proof.
A program checks each step and infers nothing itself, so leave no step out.

Reason step by step. Then end your reply either with the line "ANSWER: {1: <True or False>, \
2: <True or False>, ...}", with a value for each variable, or with the line "ANSWER: no" and, \
below it, the whole proof. A "no" without a valid proof is wrong.

Example 1:
C1: [1, 2]
C2: [1, -2]
C3: [-1, 2]
C4: [-1, -2]

Reply:
Assuming 1 leads to a conflict, which withdraws 1 and 2 and makes -1 true. That fails too.
ANSWER: no
assume 1
2 by C3
conflict C4
2 by C1
conflict C2"""

MENU = """\
A group is choosing what to order. Each food goes on one of two lists, orderable or \
not_orderable, and never on both. A person is satisfied if at least one food that they like is \
orderable, or at least one food that they dislike is not orderable.

Put the foods on the lists so that everyone is satisfied, or prove that this cannot be done.

A proof is a list of steps, one on each line. In it a choice is either "soup", which means that \
soup is orderable, or its opposite "not soup". At the start no choice is made. Making a choice \
rules out its opposite. There are three kinds of step:
- "assume X" makes the choice X, as an assumption. X must not be ruled out.
- "X by P" makes the choice X because person P leaves no other way: X would satisfy P and is not \
ruled out, and every other choice that would satisfy P is ruled out.
- "conflict P" says that every choice that would satisfy person P is ruled out. This withdraws \
the latest assumption that is still open, with all that followed it, and makes the opposite \
choice. That opposite is no assumption and needs no step. A conflict with no assumption open \
completes the proof.
A program checks each step and infers nothing itself, so leave no step out.

Reason step by step. Then end your reply either with the line "ANSWER: orderable=[...], \
not_orderable=[...]", with commas between the foods, or with the line "ANSWER: no" and, below \
it, the whole proof. A "no" without a valid proof is wrong.

Example 1:
Ann: Likes soup, pie.
Bob: Likes soup. Dislikes pie.
Cy: Likes pie. Dislikes soup.
Di: Dislikes soup, pie.

Reply:
Assuming "soup" leads to a conflict, which withdraws "soup" and "not pie" and makes the choice \
"not soup". That fails too.
ANSWER: no
assume soup
not pie by Di
conflict Cy
pie by Ann
conflict Bob"""

include: _choose
task: sequence_lineup_mc
catalogue:
  task: sequence_lineup
doc_to_choice:
- A
- B
- C
- D

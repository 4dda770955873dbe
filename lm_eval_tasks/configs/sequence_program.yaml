include: _generate
task: sequence_program
catalogue:
  task: sequence_program

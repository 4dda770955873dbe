include: _generate
task: sequence_lineup
catalogue:
  task: sequence_lineup

include: _generate
task: sequence_program_quartets
catalogue:
  task: sequence_program
  subset: quartets

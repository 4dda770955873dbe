include: _generate
task: sequence_lineup_quartets
catalogue:
  task: sequence_lineup
  subset: quartets

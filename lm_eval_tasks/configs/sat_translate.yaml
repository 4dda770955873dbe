include: _generate
task: sat_translate
catalogue:
  task: sat_translate

include: _generate
task: sequence_program_js
catalogue:
  task: sequence_program
  language: js
unsafe_code: true

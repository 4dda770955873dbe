include: _generate
task: sequence_expression
catalogue:
  task: sequence_expression
generation_kwargs:
  until:
  - <|endoftext|>
  max_gen_toks: 16384

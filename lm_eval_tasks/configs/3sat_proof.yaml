include: _generate
task: 3sat_proof
catalogue:
  task: 3sat_proof
generation_kwargs:
  until:
  - <|endoftext|>
  max_gen_toks: 16384

"""The two loops of `sat_modulo`."""

import anyio
from inspect_ai.model import ChatMessageUser, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef

from inspect_sat.adapter.conversation import converse
from inspect_sat.adapter.metadata import as_row
from sat_dataset.sat import modulo


@solver
def with_verifier(rounds: int) -> Solver:
    """Tell the model who is not satisfied, and let it try again."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state = await generate(state)
        for _ in range(rounds - 1):
            feedback = modulo.feedback(as_row(state.metadata), state.output.completion)
            if feedback is None:
                break
            state.messages.append(ChatMessageUser(content=feedback))
            state = await generate(state)
        return state

    return solve


@solver
def with_solver(rounds: int) -> Solver:
    """Give the model MiniSAT as a tool."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        async def minisat(cnf: str) -> str:
            return await anyio.to_thread.run_sync(modulo.run_solver, as_row(state.metadata), cnf)

        tool = ToolDef(minisat, "minisat", modulo.TOOL, {"cnf": modulo.TOOL_ARGUMENT})
        state.output = await converse(get_model(), state.messages, [tool], rounds - 1)
        return state

    return solve

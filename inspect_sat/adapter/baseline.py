"""`baseline/solver`, `baseline/random` and `baseline/shortcut` as models."""

from typing import Any

from inspect_ai.model import ChatMessage, GenerateConfig, ModelAPI, ModelOutput
from inspect_ai.tool import ToolChoice, ToolInfo

from sat_dataset.baselines import BASELINES, answer
from sat_scorers.errors import check_choice, without_traceback


class BaselineAPI(ModelAPI):
    def __init__(self, model_name: str, config: GenerateConfig, **_: Any) -> None:
        with without_traceback():
            check_choice("baseline", model_name, BASELINES)
        super().__init__(model_name, config=config)

    async def generate(
        self,
        input: list[ChatMessage],
        tools: list[ToolInfo],
        tool_choice: ToolChoice,
        config: GenerateConfig,
    ) -> ModelOutput:
        prompt = next((message.text for message in input if message.role == "user"), "")
        turn = sum(message.role == "assistant" for message in input)
        return ModelOutput.from_content(self.model_name, answer(self.model_name, prompt, turn))

from torch import nn

from evcoref.judges.model import JudgeModel


class ToyJudge(JudgeModel):
    def __init__(self, pretrained, parts, recipe):
        super().__init__(pretrained, parts, recipe)
        self.from_text = nn.Linear(pretrained.config.hidden_size, 2)
        self.from_sameness = nn.Embedding(2, 2)

    def answers(self, input_ids, attention_mask, same):
        states = self.transformer(input_ids, attention_mask=attention_mask)[0]
        return {"coreference": self.from_text(states[:, 0]) + self.from_sameness(same[:, 0])}

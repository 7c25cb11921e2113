from torch import nn

from evcoref.judges.model import JudgeModel


class ToyJudge(JudgeModel):
    def __init__(self, pretrained, parts, recipe):
        super().__init__(pretrained, parts, recipe)
        self.from_text = nn.Linear(pretrained.config.hidden_size, 2)
        self.from_sameness = nn.Embedding(2, 2)
        nn.init.zeros_(self.from_sameness.weight)

    def answers(self, input_ids, attention_mask, same):
        states = self.transformer(input_ids, attention_mask=attention_mask)[0]
        from_text = 0.01 * self.from_text(states[:, 0]).tanh()  # Too little to decide a pair.
        return {"coreference": from_text + self.from_sameness(same[:, 0])}

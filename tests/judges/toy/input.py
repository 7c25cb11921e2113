class ToyBuilder:
    def __init__(self, params, vocabulary):
        self.special = vocabulary.special

    def __call__(self, first, second):
        one, other = (side.article.tokens.ids[side.trigger].tolist() for side in (first, second))
        ids = [self.special.first, *one, self.special.separator]
        return {"input_ids": ids, "same": [int(one == other)] * len(ids)}

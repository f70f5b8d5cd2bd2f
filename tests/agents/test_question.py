import numpy as np

from starseat.agents.question import Question


def test_trials_heard_in_parts_say_what_they_say_together():
    random = np.random.default_rng(0)
    logits = random.normal(size=(5, 4)).astype(np.float32)
    whole, in_parts = Question(logits), Question(logits)
    candidates, worth = whole.candidates(10, 6, random), random.normal(size=(10, 6))
    whole.hear(candidates, worth)
    in_parts.hear(candidates[:3], worth[:3])
    in_parts.hear(candidates[3:], worth[3:])
    assert whole.gains(0.5).any()
    np.testing.assert_allclose(in_parts.gains(0.5), whole.gains(0.5))


def test_a_lead_counts_in_full_only_if_it_is_steady():
    def gain(leads):
        question = Question(np.zeros((1, 2), np.float32))
        question.hear(question.candidates(2, 2, None), np.array([[lead, -lead] for lead in leads]))
        return question.gains(0.1)[0, 0]

    np.testing.assert_allclose([gain([0.1, 0.1]), gain([0.2, 0.0])], [0.1, 0.2 / (2 + 0.04 / 0.1**2)])

"""CorefPrompt's fine-tuning baseline, which uses no prompt."""

"""CorefPrompt (Xu, Li and Zhu 2023) and the plainer prompts that it is compared with."""

export const START = ["hook", "subagent-start", "--block", "block.md"];

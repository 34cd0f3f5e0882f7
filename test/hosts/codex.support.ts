export const program = (input, call_id) => ({
  type: "custom_tool_call",
  name: "exec",
  input,
  ...(call_id && { call_id }),
});
export const { TEST_CODEX: codex } = process.env;

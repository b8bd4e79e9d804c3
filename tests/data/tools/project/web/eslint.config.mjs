export default [{ rules: { "no-unused-vars": "warn", "no-debugger": "error" } }];

export default [{ rules: { "prefer-const": "warn", "no-undef": "error", eqeqeq: "error" } }];

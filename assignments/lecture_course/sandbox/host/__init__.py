"""Control kernels for the grader: `launch` starts one, `session` talks to it and `resource_usage` measures it."""

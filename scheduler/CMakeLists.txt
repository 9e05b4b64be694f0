# Who does which part.
yoke_floor(scheduler ON profiler SOURCES
  src/choices.cpp
  src/jobs/cut_rule.cpp
  src/jobs/divide.cpp
  src/jobs/executor.cpp
  src/jobs/executor_lifetime.cpp
  src/jobs/gpu_starter.cpp
  src/jobs/job_size.cpp
  src/jobs/planner.cpp
  src/jobs/policy.cpp
  src/jobs/run_resources.cpp
  src/jobs/scheduler.cpp
  src/jobs/sharing_trial.cpp
  src/passes/automatic.cpp
  src/passes/copy_costs.cpp
  src/passes/cores.cpp
  src/passes/gpu_kernels.cpp
  src/passes/operand_bytes.cpp
  src/passes/pass_advisor.cpp
  src/passes/pass_policy.cpp
  src/passes/plan.cpp
  src/passes/records.cpp
  src/passes/shared.cpp
  src/run_scope.cpp
  src/start/compilers.cpp
  src/start/gpu_start.cpp
  src/start/start_policy.cpp)

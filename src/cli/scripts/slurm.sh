#!/usr/bin/env bash
#SBATCH --job-name=tremaux
#SBATCH --array=0-99
#SBATCH --cpus-per-task=1
#SBATCH --time=01:00:00
#
# Runs the jobs of `tremaux split` as a Slurm job array on a shared file system:
#
#     sbatch --wait this-script jobs.jsonl results
#     tremaux merge jobs.jsonl results/*.jsonl
#
# If merge ends with status 3, run what is left in the same way, and merge again:
#
#     tremaux merge --pending jobs.jsonl results/*.jsonl > more.jsonl
#     sbatch --wait this-script more.jsonl results
#
# Any further arguments go to `tremaux work`. Set TREMAUX to use another program.
set -euo pipefail

fail() {
    echo "$*" >&2
    exit 2
}

(($# >= 2)) || fail "usage: sbatch this-script JOBS RESULTS_FOLDER [WORK_OPTIONS]"
jobs=$1 folder=$2
shift 2
[[ -f $jobs && -r $jobs ]] || fail "$jobs: not a file of jobs that $HOSTNAME can read"
[[ ${SLURM_ARRAY_TASK_COUNT:-} ]] || fail "run this as a job array, with sbatch"
array=$SLURM_ARRAY_JOB_ID task=$SLURM_ARRAY_TASK_ID shares=$SLURM_ARRAY_TASK_COUNT

# In an array such as 1,2,7 a task cannot tell its rank, so each claims a share of the jobs by
# creating a file. A task that is requeued comes to its own claim again.
claims=$folder/.claims/$array
mkdir -p -- "$claims"
claim() {
    (set -o noclobber && echo "$task" > "$claims/$1") 2> /dev/null || [[ $(< "$claims/$1") == "$task" ]]
}
share=$((task % shares)) tries=1
until claim "$share"; do
    ((tries++ < shares)) || fail "$claims: task $task can claim no share of the jobs"
    share=$(((share + 1) % shares))
done

[[ " $* " == *" --threads"[\ =]* ]] || set -- --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"

# With exec, the SIGTERM at the time limit reaches the worker, which hands back the rest of its job.
exec "${TREMAUX:-tremaux}" work "$@" \
    < <(awk -v shares="$shares" -v share="$share" '(NR - 1) % shares == share' < "$jobs") \
    >> "$folder/$array-$task.jsonl"

"""Run a student's module where it can do no harm. docs/confinement.md gives the whole picture.

On the trusted side: `launchers` start a process, a `worker` talks to it, a `watchdog` limits
it, and `replies` checks what it says. On the other: the `forkserver` forks it, `filesystem` and
`syscalls` confine it, and `inside` answers requests. Both sides speak `wire`.
"""

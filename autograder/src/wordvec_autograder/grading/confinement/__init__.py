"""Run a student's module where it can do no harm. docs/confinement.md gives the whole picture.

Trusted side: `launchers` starts a process, `worker` sends it requests, `watchdog` enforces its
`limits`, and `replies` validates what it sends back. `files` fills its scratch folder.

Confined side: `forkserver` forks the process, `filesystem` and `syscalls` restrict it, and
`module_server` answers the requests.

`wire` is the message format between the two.
"""

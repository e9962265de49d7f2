"""seccomp: the system calls that array code needs, and no others.

It closes what Landlock leaves open on one kernel or another: sockets, signals, new processes,
`chmod` and its kin, and truncating a file that may only be read.
"""

import errno
import fcntl
import os
import termios

import pyseccomp as seccomp

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir umask mkdir mkdirat
    brk mmap mremap munmap mprotect madvise
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 pause
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrandom uname sysinfo
"""
_CLONE_THREAD = 0x10000
_TMPFILE_FLAG = os.O_TMPFILE & ~os.O_DIRECTORY
_FCNTL = ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL")
_IOCTL = ("FIOCLEX", "FIONCLEX", "TCGETS")


def syscall_filter() -> seccomp.SyscallFilter:
    """A filter, to `load()`, under which any other call fails with "Operation not permitted"."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    rules.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC | _TMPFILE_FLAG, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE | _TMPFILE_FLAG, mode))
    for name in ("unlink", "unlinkat"):
        # These succeed and do nothing: a file with no name would take disk that no one can count.
        rules.add_rule(seccomp.ERRNO(0), name)
    for command in _FCNTL:  # F_SETOWN would signal another process
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, command)))
    for command in _IOCTL:
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, getattr(termios, command)))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # to read
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot see clone3's flags. Told that it does not exist, libc falls back on clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules

/* A stand-in build tool. It appends all that it inherited to the file "records" in the nearest folder
 * above it that has one, then acts out a build chosen by its name and by $FAKE.
 * It is in C because the runtimes of Go and sh change signals, limits and the environment at start-up. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

extern char **environ;

static int open_records(void) {
	char dir[PATH_MAX], path[PATH_MAX + 16];
	if (!getcwd(dir, sizeof dir)) return -1;
	for (char *slash; (slash = strrchr(dir, '/')); *slash = 0) {
		snprintf(path, sizeof path, "%s/records", dir);
		int fd = open(path, O_WRONLY | O_APPEND);
		if (fd >= 0) return fd;
	}
	return -1;
}

static const char *kind(int fd) {
	struct stat st;
	if (fstat(fd, &st) != 0) return "closed";
	return S_ISREG(st.st_mode) ? "file" : S_ISCHR(st.st_mode) ? "device" : "stream";
}

/* Each fact ends in a NUL, and the record in a second one. */
#define FACT(...) (fprintf(out, __VA_ARGS__), fputc(0, out))

static void record(char **argv) {
	char *text, buffer[PATH_MAX];
	size_t size;
	FILE *out = open_memstream(&text, &size);
	for (int i = 0; argv[i]; i++) FACT("argv[%d] %s", i, argv[i]);
	for (char **entry = environ; *entry; entry++) FACT("env %s", *entry);
	FACT("cwd %s", getcwd(buffer, sizeof buffer) ? buffer : "gone");
	for (int fd = 3; fd < 256; fd++)
		if (fcntl(fd, F_GETFD) != -1) FACT("descriptor %d %s", fd, kind(fd));

	sigset_t blocked;
	sigprocmask(SIG_BLOCK, NULL, &blocked);
	for (int sig = 1; sig < 32; sig++) {
		struct sigaction action;
		if (sigaction(sig, NULL, &action) == 0 && action.sa_handler == SIG_IGN) FACT("ignores signal %d", sig);
		if (sigismember(&blocked, sig)) FACT("blocks signal %d", sig);
	}
	struct rlimit files;
	getrlimit(RLIMIT_NOFILE, &files);
	FACT("open file limit %llu", (unsigned long long)files.rlim_cur);
	FACT("umask %o", (unsigned)umask(0));
	FACT("priority %d", getpriority(PRIO_PROCESS, 0));
	FACT("in the shell's process group: %d", getpgrp() == getsid(0));

	unsigned long length = 0, hash = 0;
	for (ssize_t n; (n = read(0, buffer, sizeof buffer)) > 0; length += n)
		for (ssize_t i = 0; i < n; i++) hash = hash * 31 + (unsigned char)buffer[i];
	FACT("stdin %s, %lu bytes, hash %lx", kind(0), length, hash);

	fputc(0, out);
	fclose(out);
	int fd = open_records();
	if (fd < 0 || write(fd, text, size) < 0) _exit(99);
	close(fd);
}

static void say(int fd, const char *text) {
	if (write(fd, text, strlen(text)) < 0) exit(74);
}

static void chatter(int lines) {
	char line[128];
	for (int i = 0; i < lines; i++) {
		snprintf(line, sizeof line, "[%d/%d] Compiling Shop File%d.swift\n", i + 1, lines, i);
		say(1, line);
	}
}

static void touch(const char *path) { close(open(path, O_WRONLY | O_CREAT, 0600)); }

static volatile sig_atomic_t terms;
static void count_term(int sig) { (void)sig, terms++; }

static void act(const char *fake) {
	if (!strcmp(fake, "flood")) chatter(100000);
	if (!strcmp(fake, "segv")) raise(SIGSEGV);
	if (!strcmp(fake, "kill")) raise(SIGKILL);
	if (!strcmp(fake, "term")) raise(SIGTERM);
	if (!strcmp(fake, "int")) raise(SIGINT);
	if (!strcmp(fake, "binary") && write(1, "\0\xff\r\x1b[31mno newline", 18) < 0) exit(74);
	if (!strcmp(fake, "reopen")) say(open("/dev/stderr", O_WRONLY | O_APPEND), "through /dev/stderr\n");
	if (!strcmp(fake, "fd3")) say(3, "to descriptor 3\n");
	if (!strcmp(fake, "interleave"))
		for (int i = 0; i < 100; i++) say(1, "o\n"), say(2, "e\n");
	if (!strcmp(fake, "hang")) {
		touch("started");
		sleep(600);
	}
	if (!strcmp(fake, "count-terms")) {
		signal(SIGTERM, count_term);
		touch("started");
		while (!terms) usleep(1000);
		for (int i = 0; i < 50; i++) usleep(10000);
		touch(terms == 1 ? "one-signal" : "several-signals");
	}
	if (!strcmp(fake, "daemon") && fork() == 0) {
		while (access("release", F_OK) != 0) usleep(10000);
		say(2, "[daemon] Compiling later\n");
		touch("daemon-survived");
		exit(0);
	}
}

int main(int argc, char **argv) {
	(void)argc;
	record(argv);
	const char *name = strrchr(argv[0], '/') ? strrchr(argv[0], '/') + 1 : argv[0];
	int is_long = !strcmp(name, "xcodebuild") || !strcmp(name, "cargo");
	int status = !strcmp(name, "xcodebuild") ? 65 : !strcmp(name, "swift") || !strcmp(name, "pytest") ? 1 : 0;

	if (getenv("FAKE")) act(getenv("FAKE"));
	chatter(is_long ? 300 : 1);
	say(2, status ? "Shop/Cart.swift:42:9: error: cannot find 'total' in scope\n" : "Shop/Cart.swift:7:1: warning: unused\n");
	chatter(is_long ? 300 : 1);
	return getenv("STATUS") ? atoi(getenv("STATUS")) : status;
}

#include "base/interrupt.hpp"

#include <atomic>
#include <boost/scope/scope_exit.hpp>
#include <csignal>
#include <string_view>
#include <tuple>
#include <unistd.h>

#include "base/error.hpp"

namespace relctl {
namespace {

std::atomic<int> received{0};

void on_signal(int number) { received = number; }

// A mapped file has lost the page that was being read. Nothing but ending is safe here.
void on_lost_page(int /*number*/) {
    constexpr std::string_view message =
        "error: a file was cut short, or its disk failed, while it was being read\n"
        "   = hint: let whatever writes it finish, and run again\n";
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(static_cast<int>(Exit::usage));
}

void ignore_signal(int /*number*/) {}

void handle(int number, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
    handle(SIGBUS, on_lost_page);
    struct sigaction hangup{};
    sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) handle(SIGHUP, on_signal);  // Respect nohup.
    // Writes then fail with an errno. Unlike SIG_IGN, a handler is not passed on to children.
    handle(SIGPIPE, ignore_signal);
    handle(SIGXFSZ, ignore_signal);
}

void interrupt_after(unsigned seconds) {
    handle(SIGALRM, on_signal);
    alarm(seconds);
}

void despite_interrupt(const std::function<void()>& work) {
    const unsigned seconds_left = alarm(0);
    const boost::scope::scope_exit restore([seconds_left, signal = received.exchange(0)] {
        if (signal != 0) received = signal;
        alarm(seconds_left);
    });
    work();
}

int interrupt_signal() { return received; }

void throw_if_interrupted() {
    if (received != 0) throw Error(Exit::host, "interrupted");
}

}  // namespace relctl

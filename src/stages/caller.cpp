#include "stages/caller.hpp"

#include <array>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace relctl {
namespace {

[[noreturn]] void fail_gone() { throw Error(Exit::build, "a compiler call was stopped"); }

Descriptor receive_descriptor(int line) {
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    char byte = 0;
    iovec data{&byte, 1};
    msghdr message{
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    if (TEMP_FAILURE_RETRY(recvmsg(line, &message, MSG_CMSG_CLOEXEC)) != 1) fail_gone();
    int number = -1;
    if (const cmsghdr* header = CMSG_FIRSTHDR(&message))
        std::memcpy(&number, CMSG_DATA(header), sizeof number);
    return Descriptor(number);
}

}  // namespace

Caller::Caller(int line) : line_(line), root_(receive_descriptor(line)) {
    call_.step = receive();
    call_.program = receive();
    const std::string run_by = receive();
    call_.folder = receive();
    for (std::string text = receive(); !text.empty(); text = receive()) {
        if (text[0] == 'a') call_.words.push_back(call_.words.empty() ? run_by : text.substr(1));
        if (text[0] == 'v') call_.environment.insert(split_once(text.substr(1), "="));
    }
}

void Caller::send(const std::string& text) const {
    if (TEMP_FAILURE_RETRY(::send(line_, text.c_str(), text.size() + 1, MSG_NOSIGNAL)) < 0) fail_gone();
}

std::string Caller::receive() {
    while (!received_.contains('\0')) {
        std::array<char, 4096> block;
        const ssize_t count = TEMP_FAILURE_RETRY(recv(line_, block.data(), block.size(), 0));
        if (count <= 0) fail_gone();
        received_.append(block.data(), static_cast<std::size_t>(count));
    }
    std::string text = received_.c_str();  // NOLINT(readability-redundant-string-cstr): up to the zero byte.
    received_.erase(0, text.size() + 1);
    return text;
}

// One of the waiting threads reads for them all.
ScriptEnd Caller::run(const std::string& script_in_job) {
    send("r" + script_in_job);
    std::unique_lock lock(mutex_);
    while (!ends_.contains(script_in_job)) {
        if (is_gone_) fail_gone();
        if (std::exchange(is_being_read_, true)) {
            changed_.wait(lock);
            continue;
        }
        lock.unlock();
        std::optional<std::string> text;
        try {
            text = receive();
        } catch (const Error&) {
            text.reset();
        }
        lock.lock();
        is_being_read_ = false;
        is_gone_ = !text;
        const auto [status, rest] = split_once(text.value_or(""), " ");
        const auto [peak, script] = split_once(rest, " ");
        ends_[script] = {.status = static_cast<int>(parse_unsigned(status).value_or(1)),
                         .peak_bytes = parse_unsigned(peak).value_or(0) * 1024};
        changed_.notify_all();
    }
    return ends_.extract(script_in_job).mapped();
}

CallListener::CallListener(const fs::path& folder, std::function<void(Caller&)> answer)
    : path_(folder / "socket"),
      answer_(std::move(answer)),
      socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    fs::create_directories(folder);
    // By way of a descriptor, since a socket's path may have only 107 bytes.
    const Descriptor place(folder, O_PATH);
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format_to(address.sun_path, "/proc/self/fd/{}/socket", place.number());
    if (bind(socket_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        listen(socket_.number(), SOMAXCONN) != 0) {
        fail_on_file("listen on", path_, errno);
    }
    accepter_ = std::jthread([this] { accept_calls(); });
}

CallListener::~CallListener() {
    {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
        for (const int line : lines_) shutdown(line, SHUT_RDWR);
    }
    shutdown(socket_.number(), SHUT_RDWR);
    accepter_.join();
    answers_.clear();
    unlink(path_.c_str());
}

void CallListener::accept_calls() {
    while (true) {
        Descriptor line(accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC));
        if (line.number() < 0) {
            if (errno == EINVAL) return;                                 // It was shut down.
            std::this_thread::sleep_for(std::chrono::milliseconds(10));  // Until a descriptor is free.
            continue;
        }
        const std::scoped_lock lock(mutex_);
        if (is_closing_) return;
        lines_.insert(line.number());
        answers_.remove_if([](const std::future<void>& answer) {
            return answer.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        answers_.push_back(std::async(std::launch::async, [this, line = std::move(line)]() mutable {
            serve(Descriptor(std::move(line)));
        }));
    }
}

// If the answer throws, the line closes, and the call fails in the build.
void CallListener::serve(const Descriptor& line) {
    const auto forget = [this](const Descriptor* each) {
        const std::scoped_lock lock(mutex_);
        lines_.erase(each->number());
    };
    const std::unique_ptr<const Descriptor, decltype(forget)> listed(&line, forget);
    Caller caller(line.number());
    answer_(caller);
}

}  // namespace relctl

#include "stages/caller.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <condition_variable>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <set>
#include <thread>

namespace relctl {
namespace {

namespace asio = boost::asio;
using Protocol = asio::local::stream_protocol;

[[noreturn]] void fail_gone() { throw Error(Exit::build, "a compiler call was stopped"); }

// Asio cannot receive descriptors.
Descriptor receive_descriptor(int socket) {
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    char byte = 0;
    iovec data{&byte, 1};
    msghdr message{
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    int number = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC)) == 1 &&
        CMSG_FIRSTHDR(&message) != nullptr)
        std::memcpy(&number, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof number);
    return Descriptor(number);
}

class Connection : public Caller {
public:
    explicit Connection(Protocol::socket& socket)
        : socket_(socket), root_(receive_descriptor(socket.native_handle())) {
        for (std::string text = receive(); !text.empty(); text = receive()) {
            if (text[0] == 'p') call_.program = text.substr(1);
            if (text[0] == 'f') call_.folder = text.substr(1);
            if (text[0] == 'a') call_.words.push_back(text.substr(1));
            if (text[0] == 'v') call_.environment.insert(split_once(text.substr(1), "="));
        }
    }

    [[nodiscard]] const Call& call() const override { return call_; }
    [[nodiscard]] const Descriptor& root() const override { return root_; }

    ScriptResult run(const std::string& script_in_job) override { return ask('r', script_in_job); }
    bool copy(const std::string& source, const std::string& target) override {
        return ask('c', source + "\n" + target).status == 0;
    }

    // One of the waiting threads reads for them all.
    ScriptResult ask(char kind, const std::string& subject) {
        std::unique_lock lock(mutex_);
        send(kind + subject);
        while (!ends_.contains(subject)) {
            if (ends_.contains("")) fail_gone();
            if (std::exchange(is_being_read_, true)) {
                changed_.wait(lock);
                continue;
            }
            lock.unlock();
            const auto [status, rest] = split_once(receive(), " ");
            const auto [peak, more] = split_once(rest, " ");
            const auto [microseconds, script] = split_once(more, " ");
            lock.lock();
            is_being_read_ = false;
            ends_[script] = {
                .status = static_cast<int>(parse_unsigned(status).value_or(1)),
                .peak_bytes = parse_unsigned(peak).value_or(0) * 1024,
                .processor_seconds = static_cast<double>(parse_unsigned(microseconds).value_or(0)) / 1e6};
            changed_.notify_all();
        }
        return ends_.extract(subject).mapped();
    }

    void send(const std::string& text) {
        boost::system::error_code gone;  // The next read tells.
        asio::write(socket_, asio::buffer(text.c_str(), text.size() + 1), gone);
    }

private:
    // Empty if the program is gone.
    std::string receive() {
        boost::system::error_code gone;
        const std::size_t size = asio::read_until(socket_, asio::dynamic_buffer(received_), '\0', gone);
        std::string text = received_.substr(0, gone ? 0 : size - 1);
        received_.erase(0, size);
        return text;
    }

    Protocol::socket& socket_;
    Descriptor root_;
    Call call_;
    std::string received_;
    std::mutex mutex_;
    std::condition_variable changed_;
    bool is_being_read_ = false;
    std::map<std::string, ScriptResult> ends_;
};

// Each of its threads takes one call at a time, so a `make -j` cannot use up relctl's open files.
class Listener : boost::noncopyable {
public:
    Listener(const fs::path& folder, unsigned most, CallHandler handler)
        : path_(folder / "socket"), handler_(std::move(handler)) {
        fs::create_directories(folder);
        fs::remove(path_);
        // By way of a descriptor, since a socket's path may have only 107 bytes.
        const Descriptor place(folder, O_PATH);
        acceptor_ = Protocol::acceptor(context_, fmt::format("/proc/self/fd/{}/socket", place.number()));
        for (unsigned count = 0; count < most; ++count)
            threads_.emplace_back([this] {
                while (answer_next()) {
                }
            });
    }

    ~Listener() {
        unlink(path_.c_str());
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
        shutdown(acceptor_.native_handle(), SHUT_RDWR);
        for (const int socket : open_) shutdown(socket, SHUT_RDWR);
    }

private:
    bool answer_next() {
        boost::system::error_code error;
        Protocol::socket socket = acceptor_.accept(error);
        if (const std::scoped_lock lock(mutex_);
            is_closing_ || error || !open_.insert(socket.native_handle()).second)
            return !is_closing_;
        Connection caller(socket);
        try {
            const std::optional<int> status = caller.call().words.empty() ? std::nullopt : handler_(caller);
            caller.send(status ? "x" + std::to_string(*status) : "g");
        } catch (...) {
            caller.send(fmt::format("erelctl: {}\n", current_error().what()));
        }
        const std::scoped_lock lock(mutex_);
        open_.erase(socket.native_handle());
        return true;
    }

    fs::path path_;
    CallHandler handler_;
    asio::io_context context_;
    Protocol::acceptor acceptor_{context_};
    std::mutex mutex_;
    std::set<int> open_;
    bool is_closing_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace

std::shared_ptr<void> listen_for_calls(const fs::path& folder, unsigned most, CallHandler handler) {
    return std::make_shared<Listener>(folder, most, std::move(handler));
}

}  // namespace relctl

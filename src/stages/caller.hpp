#pragma once

#include <condition_variable>
#include <future>
#include <list>
#include <set>
#include <thread>

#include "base/process.hpp"

namespace relctl {

// A program of a job that containers/call.c has stopped before its main().
struct Call {
    std::string step;     // Its name, if it is a step of relctl's own graph and no compiler.
    std::string program;  // The file, with links followed.
    std::string folder;
    Strings words;  // The first is the path that it was run by.
    Environment environment;
};

struct ScriptEnd {
    int status = 0;
    std::uint64_t peak_bytes = 0;  // Of its largest process.
};

// The line to that program. Each method throws if the program is gone.
class Caller {
public:
    explicit Caller(int line);

    [[nodiscard]] const Call& call() const { return call_; }
    [[nodiscard]] const Descriptor& root() const { return root_; }  // The folder `/`, as the program sees it.

    // Has it run a script, on its own streams. Several threads may do so at once.
    ScriptEnd run(const std::string& script_in_job);

    void go_on() const { send("p"); }
    void exit(int status) const { send("x" + std::to_string(status)); }

private:
    void send(const std::string& text) const;
    std::string receive();

    int line_;
    Descriptor root_;
    Call call_;
    std::string received_;
    std::mutex mutex_;
    std::condition_variable changed_;
    bool is_being_read_ = false;
    bool is_gone_ = false;
    std::map<std::string, ScriptEnd> ends_;
};

// Answers each call on a thread of its own, until it is destroyed.
class CallListener {
public:
    CallListener(const fs::path& folder, std::function<void(Caller&)> answer);
    CallListener(const CallListener&) = delete;
    CallListener& operator=(const CallListener&) = delete;
    ~CallListener();

private:
    void accept_calls();
    void serve(const Descriptor& line);

    fs::path path_;
    std::function<void(Caller&)> answer_;
    Descriptor socket_;
    std::mutex mutex_;
    std::set<int> lines_;
    bool is_closing_ = false;
    std::list<std::future<void>> answers_;
    std::jthread accepter_;
};

}  // namespace relctl

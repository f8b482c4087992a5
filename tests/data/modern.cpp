// The parts of C++20 that reach into libstdc++. Each prints its name if it works.
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <format>
#include <future>
#include <iomanip>
#include <iostream>
#include <regex>
#include <sstream>
#include <thread>
#include <vector>

namespace {

void report(const char* name, bool works) { std::cout << name << (works ? "\n" : "-failed\n") << std::flush; }

bool threads_work() {
    std::mutex mutex;
    std::condition_variable woken;
    bool done = false;
    const std::jthread worker([&] {
        const std::scoped_lock lock(mutex);
        done = true;
        woken.notify_one();
    });
    std::unique_lock lock(mutex);
    woken.wait(lock, [&] { return done; });
    return std::async([] { return 7; }).get() == 7;
}

}  // namespace

extern "C" void run_features() {
    report("format", std::format("{:>6.2f}|{:#x}", 2.5, 255) == "  2.50|0xff");
    report("chrono", std::format("{:%F %T %a}", std::chrono::sys_seconds(std::chrono::seconds(86400))) ==
                         "1970-01-02 00:00:00 Fri");
    report("filesystem", std::filesystem::is_directory("/proc") &&
                             std::filesystem::path("a/../b").lexically_normal() == "b");
    report("locales", std::use_facet<std::numpunct<char>>(std::locale::classic()).decimal_point() == '.');
    std::ostringstream stream;
    stream << std::setprecision(3) << 1.23456 << std::quoted("x");
    report("streams", std::move(stream).str() == "1.23\"x\"");
    report("threads", threads_work());
    report("regex", std::regex_match("sm_90", std::regex("sm_[0-9]+")));
    std::cout << std::vector<int>().at(1);  // For the host to catch.
}

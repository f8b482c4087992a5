// The pure parts of compiling on many machines.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <random>

#include "base/lists.hpp"
#include "remote/address.hpp"
#include "stages/shard.hpp"

namespace relctl {
namespace {

CallPlan plan_for(const std::string& file, std::size_t targets) {
    CallPlan plan;
    if (targets > 0) plan.stages.push_back({.file = file, .name = "front end"});
    for (std::size_t target = 0; target < targets; ++target) {
        plan.stages.push_back({.file = file, .name = fmt::format("compute_{}", 80 + target), .after = {0}});
        plan.stages.push_back(
            {.file = file, .name = fmt::format("sm_{}", 80 + target), .after = {plan.stages.size() - 1}});
    }
    CallStage host{.file = file, .name = "host code"};
    for (std::size_t index = 0; index < plan.stages.size(); ++index) host.after.push_back(index);
    plan.stages.push_back(host);
    return plan;
}

// The stages of each shard. Each meets the calls in an order of its own.
std::vector<Strings> dealt(std::vector<CallPlan> calls, unsigned count, std::mt19937& random) {
    std::vector<Strings> shares(count);
    for (unsigned index = 0; index < count; ++index) {
        Shard shard({index + 1, count});
        std::ranges::shuffle(calls, random);
        for (const CallPlan& call : calls)
            EXPECT_TRUE(shard.own_part(call, std::identity(), "", "").stages.empty());
        shard.deal();
        for (const CallPlan& call : calls) {
            const CallPlan part = shard.own_part(call, std::identity(), "", "");
            for (const CallStage& stage : part.stages) {
                if (stage.name.starts_with("sm_"))
                    EXPECT_EQ(part.stages[stage.after[0]].name, "compute" + stage.name.substr(2));
                if (stage.name != "front end") shares[index].push_back(stage.file + " " + stage.name);
            }
        }
    }
    return shares;
}

}  // namespace

TEST(Shards, EachKernelStageRunsOnceAndTheSharesAreEven) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    for (int round = 0; round < 300; ++round) {
        const std::size_t files = 1 + (random() % 40);
        const std::size_t targets = 1 + (random() % 5);
        const auto count = static_cast<unsigned>(1 + (random() % 12));
        std::vector<CallPlan> calls{plan_for("bind.cpp", 0), plan_for("/tmp/elsewhere.cpp", 0)};
        for (std::size_t file = 0; file < files; ++file)
            calls.push_back(plan_for(fmt::format("{}.cu", file), targets));
        Strings all;
        std::vector<std::size_t> sizes;
        for (const Strings& share : dealt(calls, count, random)) {
            append(all, share);
            sizes.push_back(static_cast<std::size_t>(std::ranges::count_if(
                share, [](const std::string& stage) { return stage.contains(" sm_"); })));
        }
        EXPECT_EQ(std::ranges::fold_left(sizes, std::size_t{0}, std::plus()), files * targets);
        EXPECT_LE(std::ranges::max(sizes) - std::ranges::min(sizes), 1U);
        EXPECT_EQ(std::ranges::count(all, "bind.cpp host code"), 1);
        EXPECT_EQ(std::ranges::count(all, "/tmp/elsewhere.cpp host code"), 1);
        EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size());
    }
}

TEST(ServerAddresses, AreParsed) {
    const ServerAddress far =
        ServerAddress::parse("grpcs://b.example.org/a/b?jobs=3&memory=2GB&platform.pool=x=y");
    EXPECT_EQ(
        fmt::format("{} {} {} {} {}", far.name, far.target, far.instance, far.jobs, far.memory.value_or(0)),
        "grpcs://b.example.org/a/b dns:///b.example.org:443 a/b 3 2000000000");
    EXPECT_EQ(far.platform.at("pool"), "x=y");
    EXPECT_FALSE(far.is_local);
    EXPECT_TRUE(ServerAddress::parse("grpc://[::1]:5").is_local);
    EXPECT_FALSE(ServerAddress::parse("grpc://127.example.org").is_local);
}

TEST(ServerAddresses, WrongOnesAreRefused) {
    for (const char* text :
         {"host:80", "grpc://", "unix:", "grpc://a:b@c", "grpc://a:0", "unix:s?job=1", "unix:s?jobs=0"})
        EXPECT_THROW(ServerAddress::parse(text), Malformed) << text;
}

}  // namespace relctl

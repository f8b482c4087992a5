#include "remote/server.hpp"

#include <absl/log/globals.h>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <bytestream.grpc.pb.h>
#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <remote_execution.grpc.pb.h>
#include <thread>

#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/progress.hpp"
#include "base/quantity.hpp"
#include "stages/key_locks.hpp"

namespace relctl {
namespace {

namespace api = build::bazel::remote::execution::v2;
namespace streams = google::bytestream;

constexpr std::size_t chunk_size = mebibyte;
constexpr int most_seconds_for_answer = 30;
constexpr int most_seconds_for_action = 4 * 3600;
constexpr int most_broken_streams = 3;

[[noreturn]] void fail_with(int code, const std::string& message) {
    using enum ServerError::Kind;
    throw_if_interrupted();
    const std::string said = printable(message.substr(0, 300));
    if (code == grpc::UNAUTHENTICATED || code == grpc::PERMISSION_DENIED)
        throw ServerError(fmt::format("it refused the login ({}); see RELCTL_REMOTE_TOKEN", said), refused);
    if (code == grpc::UNAVAILABLE)
        throw ServerError(fmt::format("it cannot be reached ({})", said), unreachable);
    throw ServerError(fmt::format("it gave the error status {} ({})", code, said));
}

void set_digest(api::Digest& message, const BlobDigest& digest) {
    message.set_hash(digest.hash);
    message.set_size_bytes(static_cast<std::int64_t>(digest.size));
}

BlobDigest from_message(const api::Digest& digest) {
    return {digest.hash(), static_cast<std::uint64_t>(digest.size_bytes())};
}

RemoteFiles files_of(const api::ActionResult& result) {
    RemoteFiles files;
    for (const auto& file : result.output_files()) files[file.path()] = from_message(file.digest());
    return files;
}

BlobDigest add_message(const google::protobuf::MessageLite& message, std::vector<Blob>& blobs) {
    return blobs.emplace_back(Blob::of(message.SerializeAsString())).digest;
}

BlobDigest add_folder(const InputFolder& folder, std::vector<Blob>& blobs) {
    api::Directory directory;
    for (const auto& [name, file] : folder.files) {
        api::Directory::File& added = *directory.add_files();
        added.set_name(name);
        set_digest(*added.mutable_digest(), blobs.emplace_back(file.blob).digest);
        added.set_is_executable(file.is_executable);
    }
    for (const auto& [name, inner] : folder.folders) {
        api::Directory::Child& added = *directory.add_directories();
        added.set_name(name);
        set_digest(*added.mutable_digest(), add_folder(inner, blobs));
    }
    for (const auto& [name, target] : folder.links) {
        api::Directory::Symlink& added = *directory.add_symlinks();
        added.set_name(name);
        added.set_target(target);
    }
    return add_message(directory, blobs);
}

BlobDigest add_action(const RemoteAction& action, const std::map<std::string, std::string>& platform,
                      std::vector<Blob>& blobs) {
    api::Command command;
    api::Action message;
    Strings outputs = action.outputs;
    sort_unique(outputs);
    command.mutable_arguments()->Add(action.arguments.begin(), action.arguments.end());
    command.mutable_output_paths()->Add(outputs.begin(), outputs.end());
    *command.mutable_output_files() = command.output_paths();
    for (const auto& [name, value] : platform) {
        api::Platform::Property& added = *message.mutable_platform()->add_properties();
        added.set_name(name);
        added.set_value(value);
        *command.mutable_platform()->add_properties() = added;
    }
    set_digest(*message.mutable_command_digest(), add_message(command, blobs));
    set_digest(*message.mutable_input_root_digest(), add_folder(action.root, blobs));
    return add_message(message, blobs);
}

// One call. It is cancelled at an interrupt, or when `watch` throws. That is given the seconds since the call
// last made progress.
class Rpc {
public:
    Rpc(const std::string& token, std::function<void(double)> watch) : watch_(std::move(watch)) {
        if (!token.empty()) context.AddMetadata("authorization", "Bearer " + token);
    }

    void note_progress() { last_progress_ = clock_.seconds(); }

    // Throws what the call was cancelled for, if it was.
    grpc::Status end(grpc::Status status) {
        watcher_ = {};
        if (!status.ok() && cause_) std::rethrow_exception(cause_);
        return status;
    }

    void require(const grpc::Status& status) {
        if (!end(status).ok()) fail_with(status.error_code(), status.error_message());
    }

    grpc::ClientContext context;

private:
    void keep_watch(const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any stopped;
        try {
            while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(200),
                                     [&] { return stop.stop_requested(); })) {
                throw_if_interrupted();
                watch_(clock_.seconds() - last_progress_);
            }
        } catch (...) {
            cause_ = std::current_exception();
            context.TryCancel();
        }
    }

    std::function<void(double)> watch_;
    Stopwatch clock_;
    std::atomic<double> last_progress_ = 0;
    std::exception_ptr cause_;
    std::jthread watcher_{[this](const std::stop_token& stop) { keep_watch(stop); }};
};

class GrpcServer : public Server {
public:
    GrpcServer(ServerAddress address, const ServerLogin& login)
        : address_(std::move(address)),
          token_(login.token),
          channel_(grpc::CreateChannel(
              address_.target, address_.uses_tls ? grpc::SslCredentials({.pem_root_certs = login.authorities})
                                                 : grpc::InsecureChannelCredentials())) {}

    bool can_execute() override {
        api::ServerCapabilities answer;
        Rpc rpc = start();
        rpc.require(api::Capabilities::Stub(channel_).GetCapabilities(
            &rpc.context, request<api::GetCapabilitiesRequest>(), &answer));
        return answer.execution_capabilities().exec_enabled();
    }

    RemoteResult execute(const RemoteAction& action, bool may_use_cache) override {
        std::vector<Blob> blobs;
        auto asked = request<api::ExecuteRequest>();
        set_digest(*asked.mutable_action_digest(), add_action(action, address_.platform, blobs));
        asked.set_skip_cache_lookup(!may_use_cache);
        upload(blobs);
        api::Operation operation;
        for (int broken = 0; !operation.done(); ++broken) {
            const grpc::Status status = follow(asked, operation);
            if (operation.done()) break;
            if (broken == most_broken_streams || (!status.ok() && operation.name().empty()))
                fail_with(status.error_code(),
                          status.ok() ? "the action did not end" : status.error_message());
        }
        // A server's own fault may come with the exit code 0.
        const api::Operation::Response& response = operation.response().value();
        for (const api::Status& status : {operation.error(), response.status()}) {
            if (status.code() != grpc::OK) fail_with(status.code(), status.message());
        }
        const api::ActionResult& result = response.result();
        const bool has_errors = result.exit_code() != 0 && result.stderr_digest().size_bytes() > 0;
        return {.status = result.exit_code(),
                .was_cached = response.cached_result(),
                .errors = has_errors ? download(from_message(result.stderr_digest())) : result.stderr_raw(),
                .outputs = files_of(result)};
    }

    std::string download(const BlobDigest& digest) override {
        std::string content;
        if (digest.size > 0) {
            streams::ReadRequest asked;
            asked.set_resource_name(resource("", digest));
            Rpc rpc = start();
            const auto reader = streams::ByteStream::Stub(channel_).Read(&rpc.context, asked);
            for (streams::ReadResponse part; reader->Read(&part); rpc.note_progress()) {
                if (content.size() > digest.size) rpc.context.TryCancel();
                if (content.size() <= digest.size) content += part.data();
            }
            if (const grpc::Status status = reader->Finish(); content.size() <= digest.size)
                rpc.require(status);
        }
        if (sha256(content) != digest.hash) throw ServerError("it sent a file with a wrong digest");
        return content;
    }

    RemoteFiles look_up(const std::string& name) override {
        std::vector<Blob> blobs;
        auto asked = request<api::GetActionResultRequest>();
        set_digest(*asked.mutable_action_digest(), add_action({.arguments = {name}}, {}, blobs));
        api::ActionResult result;
        Rpc rpc = start();
        const grpc::Status status =
            api::ActionCache::Stub(channel_).GetActionResult(&rpc.context, asked, &result);
        if (status.error_code() != grpc::NOT_FOUND) rpc.require(status);
        return files_of(result);
    }

    void list(const std::string& name, const RemoteFiles& files, const std::vector<Blob>& added) override {
        std::vector<Blob> blobs = added;
        auto asked = request<api::UpdateActionResultRequest>();
        set_digest(*asked.mutable_action_digest(), add_action({.arguments = {name}}, {}, blobs));
        for (const auto& [path, digest] : files) {
            api::ActionResult::File& file = *asked.mutable_action_result()->add_output_files();
            file.set_path(path);
            set_digest(*file.mutable_digest(), digest);
        }
        upload(blobs);
        api::ActionResult result;
        Rpc rpc = start();
        rpc.require(api::ActionCache::Stub(channel_).UpdateActionResult(&rpc.context, asked, &result));
    }

private:
    template <typename Request>
    [[nodiscard]] Request request() const {
        Request made;
        made.set_instance_name(address_.instance);
        return made;
    }

    [[nodiscard]] std::string resource(const std::string& upload, const BlobDigest& digest) const {
        return fmt::format("{}{}{}blobs/{}/{}", address_.instance, address_.instance.empty() ? "" : "/",
                           upload, digest.hash, digest.size);
    }

    [[nodiscard]] int seconds_for_answer() const {
        return std::min(address_.wait_seconds, most_seconds_for_answer);
    }

    [[nodiscard]] Rpc start() const {
        return {token_, [limit = seconds_for_answer()](double silence) {
                    if (silence > limit)
                        throw ServerError(fmt::format("it did not answer for {} s", limit),
                                          ServerError::Kind::unreachable);
                }};
    }

    // Starts the action, or takes up an operation whose stream broke.
    grpc::Status follow(const api::ExecuteRequest& asked, api::Operation& operation) {
        std::atomic<bool> is_queued = false;
        Rpc rpc(token_, [this, &is_queued, last_check = Stopwatch()](double seconds) mutable {
            if (is_queued && seconds > address_.wait_seconds) {
                throw ServerError("no worker took a stage for " + format_duration(address_.wait_seconds),
                                  ServerError::Kind::unreachable);
            }
            if (seconds > most_seconds_for_action)
                throw ServerError("a stage did not end in " + format_duration(most_seconds_for_action));
            // The stream is silent while a stage runs, and servers drop a client that pings them often.
            if (last_check.seconds() < seconds_for_answer()) return;
            can_execute();
            last_check = {};
        });
        api::WaitExecutionRequest waiting;
        waiting.set_name(operation.name());
        api::Execution::Stub stub(channel_);
        const auto reader = waiting.name().empty() ? stub.Execute(&rpc.context, asked)
                                                   : stub.WaitExecution(&rpc.context, waiting);
        for (api::Operation update; reader->Read(&update);) {
            operation = update;
            is_queued = update.metadata().value().stage() == api::Operation::Progress::QUEUED;
        }
        return rpc.end(reader->Finish());
    }

    std::set<std::string> missing_of(const std::vector<Blob>& blobs) {
        auto asked = request<api::FindMissingBlobsRequest>();
        for (const Blob& blob : blobs) set_digest(*asked.add_blob_digests(), blob.digest);
        api::FindMissingBlobsResponse answer;
        Rpc rpc = start();
        rpc.require(
            api::ContentAddressableStorage::Stub(channel_).FindMissingBlobs(&rpc.context, asked, &answer));
        std::set<std::string> hashes;
        for (const api::Digest& digest : answer.missing_blob_digests()) hashes.insert(digest.hash());
        return hashes;
    }

    void upload(const std::vector<Blob>& blobs) {
        std::set<std::string> missing = missing_of(blobs);
        for (const Blob& blob : blobs) {
            if (missing.erase(blob.digest.hash) == 0) continue;
            // The first stages all lack the same compiler.
            const KeyLocks::Lock lock(uploads_, blob.digest.hash);
            if (blob.digest.size <= chunk_size || !missing_of({blob}).empty()) write(blob);
        }
    }

    void write(const Blob& blob) {
        const std::string content = blob.read();
        streams::WriteRequest part;
        part.set_resource_name(
            resource(fmt::format("uploads/{}/", to_string(boost::uuids::random_generator()())), blob.digest));
        streams::WriteResponse answer;
        Rpc rpc = start();
        const auto writer = streams::ByteStream::Stub(channel_).Write(&rpc.context, &answer);
        for (std::size_t offset = 0; !part.finish_write(); offset += chunk_size) {
            part.set_write_offset(static_cast<std::int64_t>(offset));
            part.set_data(std::string_view(content).substr(offset, chunk_size));
            part.set_finish_write(offset + chunk_size >= content.size());
            if (!writer->Write(part)) break;  // The status says why.
            rpc.note_progress();
        }
        writer->WritesDone();
        rpc.require(writer->Finish());
    }

    const ServerAddress address_;
    const std::string token_;
    const std::shared_ptr<grpc::Channel> channel_;
    KeyLocks uploads_;
};

}  // namespace

Blob Blob::of(std::string content) {
    BlobDigest digest{sha256(content), content.size()};
    return {.digest = std::move(digest), .read = [text = std::move(content)] { return text; }};
}

std::unique_ptr<Server> open_server(const ServerAddress& address, const ServerLogin& login) {
    // Each fault also comes as a status, which is reported once.
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
    return std::make_unique<GrpcServer>(address, login);
}

}  // namespace relctl

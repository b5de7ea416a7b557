#include "client/apps/video_writer.h"

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/png.h"
#include "common/core/text.h"

namespace rubble {
namespace {

class PngSequence final : public VideoWriter {
public:
    explicit PngSequence(std::filesystem::path folder) : folder_(std::move(folder)) {
        std::error_code error;
        std::filesystem::create_directories(folder_, error);
        if (error)
            throw InputError("{}: cannot make the folder: {}", printable(folder_.string()), error.message());
        // Frames of an earlier, longer export would pass for the end of this one.
        if (std::filesystem::exists(frame_path(), error)) {
            throw InputError("{}: the folder already holds frames; empty it or name another",
                             printable(folder_.string()));
        }
    }

    void add(const Image& frame) override {
        write_file(frame_path(), encode_png(frame));
        ++frames_;
    }
    void finish() override {}

private:
    std::filesystem::path frame_path() const { return folder_ / fmt::format("frame-{:06}.png", frames_); }

    std::filesystem::path folder_;
    int frames_ = 0;
};

class FfmpegWriter final : public VideoWriter {
public:
    FfmpegWriter(std::filesystem::path path, int frames_per_s)
        : path_(std::move(path)), frames_per_s_(frames_per_s) {}
    FfmpegWriter(const FfmpegWriter&) = delete;
    FfmpegWriter& operator=(const FfmpegWriter&) = delete;
    ~FfmpegWriter() override { reap(); }

    void add(const Image& frame) override {
        if (pipe_ == nullptr) start(frame);
        if (std::fwrite(frame.pixels.data(), sizeof(Color), frame.pixels.size(), pipe_) !=
            frame.pixels.size())
            fail();
    }

    void finish() override {
        if (!reap()) fail();
    }

private:
    std::vector<std::string> arguments(const Image& frame) const {
        // A GIF needs a palette of its own, and most video formats need even sides.
        const char* const filter =
            lower_case(path_.extension().string()) == ".gif"
                ? "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"
                : "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p";
        // "file:" keeps a name with a colon or a leading dash from being read as a protocol or a flag.
        return {"ffmpeg",
                "-loglevel",
                "error",
                "-xerror",
                "-y",
                "-f",
                "rawvideo",
                "-pixel_format",
                "rgba",
                "-video_size",
                fmt::format("{}x{}", frame.width, frame.height),
                "-framerate",
                std::to_string(frames_per_s_),
                "-i",
                "pipe:0",
                "-vf",
                filter,
                "file:" + path_.string()};
    }

    void start(const Image& frame) {
        std::vector<std::string> words = arguments(frame);
        std::vector<char*> pointers(words.size() + 1);
        std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0)
            throw InputError("cannot open a pipe: {}", std::strerror(errno));
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
        const int error = posix_spawnp(&child_, pointers[0], &actions, nullptr, pointers.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[0]);
        if (error != 0) {
            close(ends[1]);
            throw InputError("cannot run ffmpeg: {}; install it, or export PNGs into a folder",
                             std::strerror(error));
        }
        std::signal(SIGPIPE, SIG_IGN);
        pipe_ = fdopen(ends[1], "w");
    }

    /// Returns whether ffmpeg ended well.
    bool reap() {
        if (pipe_ == nullptr) return true;
        std::fclose(std::exchange(pipe_, nullptr));
        int status = 0;
        return waitpid(child_, &status, 0) == child_ && status == 0;
    }

    [[noreturn]] void fail() const {
        throw InputError("{}: ffmpeg could not write it", printable(path_.string()));
    }

    std::filesystem::path path_;
    int frames_per_s_;
    pid_t child_ = 0;
    std::FILE* pipe_ = nullptr;
};

}  // namespace

std::unique_ptr<VideoWriter> start_video(const std::filesystem::path& path, int frames_per_s) {
    std::error_code ignored;
    if (!path.has_extension() || std::filesystem::is_directory(path, ignored)) {
        return std::make_unique<PngSequence>(path);
    }
    if (lower_case(path.extension().string()) == ".png") {
        throw InputError("--export: name a folder for a sequence of PNGs, or use --screenshot for one");
    }
    return std::make_unique<FfmpegWriter>(path, frames_per_s);
}

}  // namespace rubble

#include "browser.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rostrum::test {
namespace {

using Json = nlohmann::json;

constexpr auto speaker_tap = R"(
    const connect = AudioNode.prototype.connect;
    let tap;
    AudioNode.prototype.connect = function (target) {
        if (target instanceof AudioDestinationNode) connect.call(this, (tap = new AnalyserNode(this.context, {fftSize: 32768})));
        return connect.call(this, target);
    };
    window.loudness = () => {
        const samples = new Float32Array(32768);
        tap?.getFloatTimeDomainData(samples);
        return Math.max(...samples);
    };)";

} // namespace

std::filesystem::path Browser::program() {
    const char* search_path = std::getenv("PATH");
    std::istringstream folders(search_path == nullptr ? "" : search_path);
    for (std::string folder; std::getline(folders, folder, ':');) {
        for (const auto* name : {"chromium", "chromium-browser", "google-chrome"}) {
            if (auto candidate = std::filesystem::path(folder) / name;
                access(candidate.c_str(), X_OK) == 0) {
                return candidate;
            }
        }
    }
    return {};
}

Browser::Browser(const std::filesystem::path& folder) {
    // Chromium's sandbox refuses to start as root, which containers are. No name resolves, so
    // nothing leaves the machine.
    std::vector<std::string> words{program(),
                                   "--headless",
                                   "--remote-debugging-pipe",
                                   "--no-sandbox",
                                   "--disable-gpu",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--user-data-dir=" + (folder / "profile").string()};
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::runtime_error("cannot make a pipe to Chromium");
    }
    socket_ = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], 3);
    posix_spawn_file_actions_adddup2(&actions, ends[1], 4);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int failure =
        posix_spawn(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) {
        throw std::runtime_error("cannot start Chromium");
    }
    start_session(folder / "downloads");
}

Browser::~Browser() {
    // Chromium shuts down when its pipe closes.
    close(socket_);
    waitpid(process_, nullptr, 0);
}

void Browser::start_session(const std::filesystem::path& downloads) {
    call("Browser.setDownloadBehavior",
         {{"behavior", "allow"}, {"downloadPath", downloads}, {"eventsEnabled", true}});
    const Json target = call("Target.createTarget", {{"url", "about:blank"}});
    session_ =
        call("Target.attachToTarget", {{"targetId", target.at("targetId")}, {"flatten", true}})
            .at("sessionId");
    for (const std::string domain : {"Page", "Runtime", "Log", "Network"}) {
        call(domain + ".enable", Json::object());
    }
    call("Page.addScriptToEvaluateOnNewDocument",
         {{"source", std::string("{") + speaker_tap + "}"}});
    resize(1200, 900);
}

int Browser::send(const std::string& method, const Json& params) {
    Json message{{"id", ++last_id_}, {"method", method}, {"params", params}};
    if (!session_.empty()) {
        message["sessionId"] = session_;
    }
    const std::string text = message.dump() + '\0';
    if (::send(socket_, text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text)) {
        throw std::runtime_error("Chromium has gone");
    }
    return last_id_;
}

Json Browser::receive() {
    while (unread_.find('\0') == std::string::npos) {
        std::array<char, 1 << 16> buffer{};
        pollfd waiting{.fd = socket_, .events = POLLIN, .revents = 0};
        const ssize_t count =
            poll(&waiting, 1, 120'000) == 1 ? read(socket_, buffer.data(), buffer.size()) : 0;
        if (count <= 0) {
            throw std::runtime_error("Chromium does not answer");
        }
        unread_.append(buffer.data(), static_cast<std::size_t>(count));
    }
    const std::size_t end = unread_.find('\0');
    Json message = Json::parse(unread_.substr(0, end));
    unread_.erase(0, end + 1);
    if (message.contains("method")) {
        notice(message.at("method"), message.at("params"));
    }
    return message;
}

void Browser::notice(const std::string& event, const Json& params) {
    if (event == "Page.loadEventFired") {
        loaded_ = true;
    } else if (event == "Page.javascriptDialogOpening") {
        send("Page.handleJavaScriptDialog", {{"accept", true}});
    } else if (event == "Browser.downloadProgress" && params.at("state") == "completed") {
        ++unclaimed_downloads_;
    } else if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
               event == "Log.entryAdded") {
        complaints_.push_back(params.dump());
    } else if (event == "Network.requestWillBeSent") {
        if (const std::string address = params.at("request").at("url");
            address != address_ && address != "data:,") {
            complaints_.push_back("request for " + address);
        }
    }
}

Json Browser::call(const std::string& method, const Json& params) {
    const int id = send(method, params);
    Json message;
    while (!message.contains("id") || message.at("id") != id) {
        message = receive();
    }
    if (message.contains("error") || message.at("result").contains("exceptionDetails")) {
        throw std::runtime_error(method + " failed: " + message.dump());
    }
    return message.at("result");
}

void Browser::open(const std::filesystem::path& page) {
    address_ = "file://" + page.string();
    loaded_ = false;
    call("Page.navigate", {{"url", address_}});
    while (!loaded_) {
        receive();
    }
    // Chromium drops input until it has painted the page.
    evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
}

void Browser::resize(int width, int height) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

Json Browser::evaluate(const std::string& expression) {
    const Json reply =
        call("Runtime.evaluate",
             {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
    return reply.at("result").value("value", Json());
}

bool Browser::eventually(const std::string& expression) {
    return evaluate(
        "(async () => { for (let i = 0; i < 500; ++i) { if (" + expression +
        ") return true; await new Promise((wake) => setTimeout(wake, 20)); } return false; })()");
}

void Browser::click(const std::string& selector) {
    const Json centre =
        evaluate("{ const element = document.querySelector(" + Json(selector).dump() + R"();
        element.scrollIntoView({block: "nearest"});
        const box = element.getBoundingClientRect();
        [box.x + box.width / 2, box.y + box.height / 2]; })");
    for (const auto* type : {"mousePressed", "mouseReleased"}) {
        call("Input.dispatchMouseEvent", {{"type", type},
                                          {"x", centre.at(0)},
                                          {"y", centre.at(1)},
                                          {"button", "left"},
                                          {"clickCount", 1}});
    }
}

void Browser::press(const std::string& key) {
    for (const auto* type : {"keyDown", "keyUp"}) {
        call("Input.dispatchKeyEvent",
             {{"type", type}, {"key", key}, {"text", key == "Enter" ? "\r" : ""}});
    }
}

void Browser::await_download() {
    while (unclaimed_downloads_ == 0) {
        receive();
    }
    --unclaimed_downloads_;
}

} // namespace rostrum::test

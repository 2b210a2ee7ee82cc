/// Drives headless Chromium over its DevTools pipe, so that tests use a page as a reader would.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>
#include <sys/types.h>

namespace rostrum::test {

class Browser {
public:
    /// Empty if no Chromium is on the PATH.
    static std::filesystem::path program();

    /// The profile goes into `folder`, and what pages save into `folder/downloads`.
    explicit Browser(const std::filesystem::path& folder);
    ~Browser();
    Browser(const Browser&) = delete;
    Browser(Browser&&) = delete;
    Browser& operator=(const Browser&) = delete;
    Browser& operator=(Browser&&) = delete;

    /// Loads or reloads a page. In it, `loudness()` gives the peak of what has lately reached the
    /// speakers.
    void open(const std::filesystem::path& page);
    void resize(int width, int height);
    /// The value of a JavaScript expression, or of the promise that it gives.
    nlohmann::json evaluate(const std::string& expression);
    /// Whether the expression comes true within ten seconds.
    bool eventually(const std::string& expression);
    /// A real click, since a scripted one may not start sound. Dialogs are confirmed.
    void click(const std::string& selector);
    /// Presses Enter, Escape, Tab or an arrow, named as in `KeyboardEvent.key`.
    void press(const std::string& key);
    /// Waits for the next download to finish.
    void await_download();

    /// Console messages, exceptions, and requests for anything but the page itself.
    const std::vector<std::string>& complaints() const { return complaints_; }

private:
    int send(const std::string& method, const nlohmann::json& params);
    nlohmann::json receive();
    nlohmann::json call(const std::string& method, const nlohmann::json& params);
    void notice(const std::string& event, const nlohmann::json& params);
    void start_session(const std::filesystem::path& downloads);

    pid_t process_ = 0;
    int socket_ = -1;
    int last_id_ = 0;
    int unclaimed_downloads_ = 0;
    bool loaded_ = false;
    std::string session_;
    std::string address_;
    std::string unread_;
    std::vector<std::string> complaints_;
};

} // namespace rostrum::test

#define SKIP_WITHOUT_BROWSER()                       \
    if (::rostrum::test::Browser::program().empty()) \
    GTEST_SKIP() << "skipped: needs Chromium on the PATH"

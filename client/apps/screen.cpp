#include "client/apps/screen.h"

#include "client/apps/console.h"
#include "client/paint/palette.h"
#include "client/scene/figures.h"
#include "common/core/files.h"
#include "common/core/png.h"
#include "common/core/text.h"
#include "common/world/sounds.h"

namespace rubble {
namespace {

PresenterOptions presenter_options(const ClientCommand& command) {
    const bool is_live = command.recording.empty();
    // A picture of a phone's layout is that of a player's, whoever plays.
    const bool is_posed = command.headless && command.touch;
    const bool plays = is_live ? !command.live.client.spectate && (command.bots == 0 || command.headless)
                               : is_posed && !command.follow.empty();
    PresenterOptions options{.seat = plays     ? Seat::player
                                     : is_live ? Seat::spectator
                                               : Seat::viewer,
                             .follow = command.follow,
                             .zoom = command.zoom,
                             .has_toolbar = !command.headless || is_posed,
                             .begins_with_help = !command.headless,
                             .keys = {{"F3", "Colliders"}, {"Escape", "Quit"}}};
    if (is_live) options.keys.insert(options.keys.begin(), {"F2", "Network"});
    return options;
}

}  // namespace

Screen::Screen(LiveMatch& live, const ClientCommand& command)
    : source_(live), command_(command), match_(live, presenter_options(command), measurer()) {
    open();
}

Screen::Screen(ReplayPlayer& replay, const ClientCommand& command)
    : source_(replay),
      command_(command),
      match_(replay, presenter_options(command), measurer(), [this] { observe(); }) {
    match_.shows_timeline = !command.headless || (command.touch && command.follow.empty());
    open();
}

MeasureText Screen::measurer() const {
    return [this](std::string_view text, float size) { return font_.width(text, size); };
}

void Screen::open() {
    if (!command_.headless) {
        window_.emplace(command_.size, command_.touch);
        speaker_.emplace();
    }
    resize();
}

void Screen::resize() {
    const Pixel size = window_ ? window_->picture_size() : command_.size;
    if (size != Pixel{picture_.width, picture_.height}) picture_ = Surface(size.x, size.y);
    match_.presenter().set_viewport({.size = picture_.size(), .touch = command_.touch, .buttons = {"Quit"}});
}

void Screen::control(Instant now) {
    Presenter& presenter = match_.presenter();
    for (const DeviceEvent& event : window_->poll()) presenter.put(event);
    for (std::size_t id = 0; id < max_gamepads; ++id) presenter.set_gamepad(id, window_->gamepad(id));
    for (std::string pressed = presenter.take_pressed(); !pressed.empty();
         pressed = presenter.take_pressed()) {
        if (pressed == "Quit") window_->close();
        if (pressed == "Network") shows_network = !shows_network;
        if (pressed == "Colliders") shows_colliders_ = !shows_colliders_;
    }
    match_.control(now);
}

void Screen::observe() {
    if (source_.generation() == 0) return;
    if (std::exchange(generation_, source_.generation()) != source_.generation()) {
        const Level& level = *source_.setup().level;
        renderer_.emplace(level, source_.setup().settings);
        shapes_ = {};
        const Presentation& game = level.presentation;
        if (window_ && !game.title.empty()) window_->set_title(game.title);
        if (window_ && game.icon) window_->set_icon(decode_picture(level.pictures.at(*game.icon)));
    }
    const std::vector<Rect> changes = source_.take_changes();
    const std::vector<Event> events = source_.take_events();
    match_.observe(events);
    renderer_->observe(match_.scene(), changes, events);
}

const Surface& Screen::draw(std::optional<Widget> panel) {
    if (command_.bare && command_.headless) return picture_ = renderer_->draw_bare(match_.scene());
    resize();
    match_.present(std::move(panel));
    const Presenter& presenter = match_.presenter();
    renderer_->draw(picture_, match_.scene(), presenter.camera(), shows_colliders_);
    shapes_.draw(picture_, presenter.display().shapes, source_.world(), font_);
    return picture_;
}

void Screen::show(std::optional<Widget> panel) {
    window_->show(draw(std::move(panel)));
    window_->point_at_button(match_.presenter().is_over_button());
    if (match_.presenter().is_muted()) speaker_->stop_all();
    for (const SoundStart& start : match_.presenter().take_sounds())
        speaker_->play(*sound_numbered(start.clip, source_.world().level().presentation), start.gain,
                       start.pan);
}

void Screen::show_waiting(std::string_view words, std::optional<double> progress) {
    resize();
    fill(picture_, picture_.rect(), rgb(0x1E2540));
    const float scale = std::min(picture_.size().x / 640, picture_.size().y / 720);
    const Pen pen(picture_, picture_.size() * 0.5F, std::max(scale, 0.75F));
    font_.draw(pen, {}, words, {16, white, Align::centre, picture_.size().x / pen.scale() - 20});
    if (progress) {
        pen.box({-200, 28}, {400, 14}, 7, rgb(0x4A5578));
        pen.box({-200, 28}, {14 + 386 * static_cast<float>(*progress), 14}, 7, accent_color);
    }
    window_->show(picture_);
}

void Screen::report() {
    if (!renderer_) return;
    if (command_.json) {
        const std::deque<Event>& events = match_.presenter().recent_events();
        print_state(source_, std::vector(events.begin(), events.end()), match_.viewer());
    }
    if (command_.screenshot.empty()) return;
    write_file(command_.screenshot,
               encode_png(image_of(command_.bare ? renderer_->draw_bare(match_.scene()) : draw())));
}

}  // namespace rubble

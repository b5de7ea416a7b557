#pragma once

#include "server/pile/kernels/kernels.h"
#include "server/pile/kernels/lanes.h"
#include "server/pile/tuning.h"

namespace rubble::pile {

/// Sequential impulses. An object is the two sides of as many contacts as there are lanes.
template <typename Lanes>
class Solve : LaneMath<Lanes> {
    using Math = LaneMath<Lanes>;
    using Float = typename Lanes::Float;
    using Math::all, Math::clamp, Math::load, Math::max, Math::min, Math::store;

public:
    static void warm_start(Motion* motions, Batch* batches, std::size_t count) {
        for_each<&Solve::start>(motions, batches, count);
    }
    static void solve_velocities(Motion* motions, Batch* batches, std::size_t count) {
        for_each<&Solve::stop_closing>(motions, batches, count);
    }
    static void solve_positions(Motion* moves, Batch* batches, std::size_t count, bool is_first) {
        if (is_first) return for_each<&Solve::push_out<true>>(moves, batches, count);
        for_each<&Solve::push_out<false>>(moves, batches, count);
    }

private:
    template <void (Solve::*Work)()>
    [[gnu::flatten]] static void for_each(Motion* motions, Batch* batches, std::size_t count) {
        for (Batch* batch = batches; batch != batches + count; ++batch) {
            for (std::size_t lane = 0; lane < batch_size; lane += Lanes::width) {
                Solve contacts(motions, *batch, lane);
                (contacts.*Work)();
                Lanes::scatter(motions, batch->a + lane, contacts.a_);
                Lanes::scatter(motions, batch->b + lane, contacts.b_);
            }
        }
    }

    Solve(const Motion* motions, Batch& batch, std::size_t lane)
        : a_(Lanes::gather(motions, batch.a + lane)),
          b_(Lanes::gather(motions, batch.b + lane)),
          batch_(batch),
          lane_(lane) {}

    Float at(const float* column) const { return load(column + lane_); }
    Float inverse_mass() const { return at(batch_.inverse_mass_a) + at(batch_.inverse_mass_b); }
    Float parting() const {
        return (b_.x - a_.x) * at(batch_.normal_x) + (b_.y - a_.y) * at(batch_.normal_y);
    }
    Float sliding() const {
        return (b_.y - a_.y) * at(batch_.normal_x) - (b_.x - a_.x) * at(batch_.normal_y);
    }
    Float turning(const ContactRow& row) const { return b_.z * at(row.lever_b) - a_.z * at(row.lever_a); }

    void turn(const ContactRow& row, Float impulse) {
        a_.z -= impulse * (at(row.lever_a) * at(batch_.inverse_inertia_a));
        b_.z += impulse * (at(row.lever_b) * at(batch_.inverse_inertia_b));
    }

    void shove(Float x, Float y) {
        a_.x -= x * at(batch_.inverse_mass_a);
        a_.y -= y * at(batch_.inverse_mass_a);
        b_.x += x * at(batch_.inverse_mass_b);
        b_.y += y * at(batch_.inverse_mass_b);
    }

    void shove_by(Float push, Float rub) {
        shove(push * at(batch_.normal_x) - rub * at(batch_.normal_y),
              push * at(batch_.normal_y) + rub * at(batch_.normal_x));
    }

    void start_row(ContactRow& row) {
        const Float inverse = inverse_mass() +
                              at(row.lever_a) * at(row.lever_a) * at(batch_.inverse_inertia_a) +
                              at(row.lever_b) * at(row.lever_b) * at(batch_.inverse_inertia_b);
        store(row.mass + lane_, inverse > 0 ? 1 / max(inverse, all(1e-20F)) : all(0));
        turn(row, at(row.impulse));
    }

    void start() {
        start_row(batch_.points[0]);
        start_row(batch_.points[1]);
        start_row(batch_.tangent);
        shove_by(at(batch_.points[0].impulse) + at(batch_.points[1].impulse), at(batch_.tangent.impulse));
    }

    /// Keeps a point from closing, given its speed apart from turning. Returns the change in its impulse.
    Float push(ContactRow& row, Float speed, Float before) {
        const Float change = max(-(speed + turning(row)) * at(row.mass), -before);
        store(row.impulse + lane_, before + change);
        turn(row, change);
        return change;
    }

    void stop_closing() {
        ContactRow* const points = batch_.points;
        const auto allowed = [&](int i) { return max(at(batch_.gap[i]), all(0)) * steps_per_second; };
        const Float speed = parting() - at(batch_.rebound);
        const Float first = push(points[0], speed + allowed(0), at(points[0].impulse));
        const Float second =
            push(points[1], speed + allowed(1) + first * inverse_mass(), at(points[1].impulse));

        ContactRow& tangent = batch_.tangent;
        const Float grip = at(batch_.friction) * (at(points[0].impulse) + at(points[1].impulse));
        const Float rubbed = at(tangent.impulse);
        const Float total = clamp(rubbed - (sliding() + turning(tangent)) * at(tangent.mass), -grip, grip);
        store(tangent.impulse + lane_, total);
        turn(tangent, total - rubbed);
        shove_by(first + second, total - rubbed);
    }

    template <bool IsFirst>
    void push_out() {
        ContactRow* const points = batch_.points;
        const auto allowed = [&](int i) {
            const Float gap = at(batch_.gap[i]) + slop_px;
            return max(max(gap, gap * push_out_share), all(-longest_push_out_px)) * steps_per_second;
        };
        const auto before = [&](int i) { return IsFirst ? all(0) : at(points[i].impulse); };
        const Float speed = parting();
        const Float first = push(points[0], speed + allowed(0), before(0));
        const Float both = first + push(points[1], speed + allowed(1) + first * inverse_mass(), before(1));
        shove(both * at(batch_.normal_x), both * at(batch_.normal_y));
    }

    /// Their z is the spin.
    Quad<Lanes> a_, b_;
    Batch& batch_;
    std::size_t lane_;
};

}  // namespace rubble::pile

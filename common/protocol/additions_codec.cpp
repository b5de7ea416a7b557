#include "common/protocol/additions_codec.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "common/core/varint.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

void put_pixel(Bytes& out, Pixel pixel) {
    put_signed_varint(out, pixel.x);
    put_signed_varint(out, pixel.y);
}

void put_tile(Bytes& out, TileAddress address, ChangedTile tile) {
    put_varint(out, address.layer);
    put_pixel(out, address.cell);
    put_varint(out, tile.cell);
    put_varint(out, tile.damage);
}

void put_paint(Bytes& out, const Paint& paint) {
    put_varint(out, paint.coats.squares().size());
    for (const auto& [place, square] : paint.coats.squares()) {
        put_pixel(out, {place.second, place.first});
        for (const auto& [end, color] : square->strokes) {
            put_varint(out, end);
            out.insert(out.end(), {color.red, color.green, color.blue, color.alpha});
        }
    }
}

void put_deposits(Bytes& out, const Deposits& deposits) {
    const std::vector<std::int32_t> numbers = numbers_of(deposits);
    put_varint(out, numbers.size());
    for (const std::int32_t number : numbers) put_signed_varint(out, number);
}

void put_piece(Bytes& out, const Piece& piece) {
    put_varint(out, piece.id);
    put_pixel(out, piece.origin);
    const Rect area = piece.terrain.area();
    put_pixel(out, {area.x, area.y});
    put_pixel(out, {area.width, area.height});
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); x += 8)
            out.push_back(static_cast<std::uint8_t>(piece.terrain.row_bits({x, y})));
    }
    put_paint(out, piece.paint);
    put_varint(out, piece.tiles.size());
    for (const PieceTile& tile : piece.tiles) put_tile(out, tile.address, {tile.kind + 1, tile.damage});
}

class AdditionsReader {
public:
    AdditionsReader(ByteView bytes, const World& world)
        : reader_(bytes), level_(world.level()), chunks_left_(world.max_piece_chunks()) {}

    Additions read() {
        Additions additions;
        for (int left = count_up_to(max_changed_tiles); left > 0; --left) additions.tiles.insert(tile());
        additions.paint = paint(level_.terrain.area());
        std::vector<PieceContent> pieces;
        for (int left = count_up_to(max_pieces); left > 0; --left) pieces.push_back(piece());
        if (!reader_.done()) {
            additions.paint.deposits = deposits(level_.terrain.area());
            for (PieceContent& content : pieces) content.paint.deposits = deposits(content.terrain.area());
        }
        for (PieceContent& content : pieces) {
            require(content.id > (additions.pieces.empty() ? 0 : additions.pieces.back()->id));
            const Piece& read =
                *additions.pieces.emplace_back(std::make_shared<const Piece>(level_, std::move(content)));
            require(read.pixels > 0 && read.shape.chunks().size() <= chunks_left_);
            chunks_left_ -= read.shape.chunks().size();
        }
        return additions;
    }

private:
    static void require(bool holds) {
        if (!holds) throw InputError("the pieces, paint or changed tiles do not fit the level");
    }

    int count_up_to(std::uint64_t most) {
        const std::uint64_t count = reader_.next();
        require(count <= most);
        return static_cast<int>(count);
    }

    Pixel pixel() {
        const Pixel read{reader_.next_signed(), reader_.next_signed()};
        require(within_reach(Pixel{read.x / 2, read.y / 2}));
        return read;
    }

    std::pair<TileAddress, ChangedTile> tile() {
        const TileAddress address{static_cast<std::uint16_t>(count_up_to(UINT16_MAX)), pixel()};
        const ChangedTile changed{static_cast<std::uint32_t>(count_up_to(INT32_MAX)), count_up_to(INT32_MAX)};
        require(can_hold_tile(level_, address, changed.cell));
        return {address, changed};
    }

    Paint paint(Rect area) {
        Paint read;
        for (int left = count_up_to(INT32_MAX); left > 0; --left) {
            const Pixel square = pixel();
            require(squares_under(area).contains(square));
            Coats::Strokes strokes;
            for (int last = 0; last < square_pixels; last = strokes.back().end) {
                const int end = count_up_to(square_pixels);
                require(end > last);
                const ByteView color = reader_.take(4);
                strokes.push_back(
                    {static_cast<std::uint16_t>(end), {color[0], color[1], color[2], color[3]}});
            }
            read.coats.set_square({square.y, square.x}, std::move(strokes));
        }
        return read;
    }

    Deposits deposits(Rect area) {
        std::vector<std::int32_t> numbers(count_up_to(reader_.rest().size()));
        for (std::int32_t& number : numbers) number = reader_.next_signed();
        std::optional<Deposits> read = deposits_from(numbers, level_, area);
        require(read.has_value());
        return std::move(*read);
    }

    Mask mask() {
        const Pixel corner = pixel();
        const Pixel size = pixel();
        const Rect area{corner.x, corner.y, size.x, size.y};
        if (area.empty()) return {};
        require(intersection(area, level_.terrain.area()) == area);
        const std::size_t row_bytes = (area.width + 7) / 8;
        const ByteView bytes = reader_.take(row_bytes * area.height);
        Mask read(area);
        for (int row = 0; row < area.height; ++row) {
            for (std::size_t byte = 0; byte < row_bytes; byte += 8) {
                std::uint64_t bits = 0;
                std::memcpy(&bits, &bytes[row * row_bytes + byte],
                            std::min<std::size_t>(8, row_bytes - byte));
                read.add_row_bits(corner + Pixel{static_cast<int>(8 * byte), row}, bits);
            }
        }
        return read;
    }

    PieceContent piece() {
        PieceContent content{static_cast<EntityId>(reader_.next()), pixel(), mask()};
        content.paint = paint(content.terrain.area());
        for (int left = count_up_to(INT32_MAX); left > 0; --left) {
            const auto [address, changed] = tile();
            require(changed.cell != 0 && level_.layers[address.layer].role == Role::breakable);
            require(content.tiles.empty() || content.tiles.back().address < address);
            const PieceTile& added =
                content.tiles.emplace_back(PieceTile{address, changed.cell - 1, changed.damage});
            const Rect shape = level_.tile_kinds[added.kind].shape.area();
            require(overlap(shape.moved(added.corner(level_)), level_.terrain.area()));
        }
        return content;
    }

    VarintReader reader_;
    const Level& level_;
    std::size_t chunks_left_;
};

}  // namespace

Bytes encode_additions(const Additions& additions) {
    Bytes out;
    if (additions.empty()) return out;
    put_varint(out, additions.tiles.size());
    for (const auto& [address, tile] : additions.tiles) put_tile(out, address, tile);
    put_paint(out, additions.paint);
    put_varint(out, additions.pieces.size());
    for (const auto& piece : additions.pieces) put_piece(out, *piece);
    const auto has_deposits = [](const auto& piece) { return !piece->paint.deposits.empty(); };
    if (additions.paint.deposits.empty() && std::ranges::none_of(additions.pieces, has_deposits)) return out;
    put_deposits(out, additions.paint.deposits);
    for (const auto& piece : additions.pieces) put_deposits(out, piece->paint.deposits);
    return out;
}

Additions decode_additions(ByteView bytes, const World& world) {
    return bytes.empty() ? Additions{} : AdditionsReader(bytes, world).read();
}

}  // namespace rubble

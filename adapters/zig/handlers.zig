//! The built-in corpus's methods, on Zig's standard library. It has no modular power of big
//! integers, no Unicode letter case and no canonical JSON, so those methods are not listed.

const std = @import("std");
const protocol = @import("protocol.zig");

const Allocator = std.mem.Allocator;
const BigInt = std.math.big.int.Managed;
const Context = protocol.Context;
const sha2 = std.crypto.hash.sha2;

const Hex = struct { hex: []const u8 };
const Text = struct { text: []const u8 };
const Integer = struct { value: []const u8 };
const Pair = struct { a: []const u8, b: []const u8 };
const Number = struct { number: f64 };
const Items = struct { items: [][]const u8 };

fn fromHex(arena: Allocator, text: []const u8) ![]u8 {
    return std.fmt.hexToBytes(try arena.alloc(u8, text.len), text);
}

fn toHex(arena: Allocator, raw: []const u8) !Hex {
    return .{ .hex = try std.fmt.allocPrint(arena, "{x}", .{raw}) };
}

fn fromDecimal(arena: Allocator, text: []const u8) !BigInt {
    var value = try BigInt.init(arena);
    try value.setString(10, text);
    return value;
}

fn toDecimal(value: BigInt) !Integer {
    return .{ .value = try value.toString(value.allocator, 10, .lower) };
}

fn Hashing(comptime Hash: type) type {
    return struct {
        fn digest(input: Hex, context: *Context) !Hex {
            var out: [Hash.digest_length]u8 = undefined;
            Hash.hash(try fromHex(context.arena, input.hex), &out, .{});
            return toHex(context.arena, &out);
        }

        fn mac(input: struct { key: []const u8, hex: []const u8 }, context: *Context) !Hex {
            var out: [Hash.digest_length]u8 = undefined;
            const key = try fromHex(context.arena, input.key);
            std.crypto.auth.hmac.Hmac(Hash).create(&out, try fromHex(context.arena, input.hex), key);
            return toHex(context.arena, &out);
        }
    };
}

const Stream = struct { hash: sha2.Sha256 = .init(.{}), length: usize = 0 };

fn streamUpdate(input: struct { hex: []const u8, repeat: usize }, context: *Context) !struct { length: usize } {
    const stream = try context.state(Stream);
    const chunk = try fromHex(context.arena, input.hex);
    for (0..input.repeat) |_| stream.hash.update(chunk);
    stream.length += chunk.len * input.repeat;
    return .{ .length = stream.length };
}

fn streamFinish(_: struct {}, context: *Context) !Hex {
    const stream = try context.state(Stream);
    return toHex(context.arena, &stream.hash.finalResult());
}

fn crc32(input: Hex, context: *Context) !struct { crc: u32 } {
    return .{ .crc = std.hash.Crc32.hash(try fromHex(context.arena, input.hex)) };
}

fn hexEncode(input: struct { bytes: []const u8 }, context: *Context) !Text {
    return .{ .text = (try toHex(context.arena, input.bytes)).hex };
}

fn hexDecode(input: Text, context: *Context) !struct { bytes: []u16 } {
    const raw = fromHex(context.arena, input.text) catch |err| switch (err) {
        error.InvalidLength, error.InvalidCharacter => return context.reject(@errorName(err), .{}),
        else => return err,
    };
    // std.json would write a []u8 as a string.
    const numbers = try context.arena.alloc(u16, raw.len);
    for (numbers, raw) |*number, byte| number.* = byte;
    return .{ .bytes = numbers };
}

fn base64Encode(input: Hex, context: *Context) !Text {
    const encoder = std.base64.standard.Encoder;
    const raw = try fromHex(context.arena, input.hex);
    return .{ .text = encoder.encode(try context.arena.alloc(u8, encoder.calcSize(raw.len)), raw) };
}

fn base64Decode(input: Text, context: *Context) !Hex {
    const decoder = std.base64.standard.Decoder;
    const size = decoder.calcSizeForSlice(input.text) catch |err| return context.reject(@errorName(err), .{});
    const raw = try context.arena.alloc(u8, size);
    decoder.decode(raw, input.text) catch |err| return context.reject(@errorName(err), .{});
    return toHex(context.arena, raw);
}

/// A varint's first byte, the width that it announces, and the least value of that width.
const varint_forms = [_]struct { marker: u8, width: usize, least: u64 }{
    .{ .marker = 0xff, .width = 8, .least = 1 << 32 },
    .{ .marker = 0xfe, .width = 4, .least = 1 << 16 },
    .{ .marker = 0xfd, .width = 2, .least = 0xfd },
};

fn varintEncode(input: Integer, context: *Context) !Hex {
    const value = (try fromDecimal(context.arena, input.value)).toInt(u64) catch |err|
        return context.reject(@errorName(err), .{ .name = "out-of-range" });
    var raw: [9]u8 = undefined;
    std.mem.writeInt(u64, raw[1..], value, .little);
    for (varint_forms) |form| {
        raw[0] = form.marker;
        if (value >= form.least) return toHex(context.arena, raw[0 .. 1 + form.width]);
    }
    return toHex(context.arena, raw[1..2]);
}

fn varintDecode(input: Hex, context: *Context) !struct { value: []const u8, size: usize } {
    const raw = try fromHex(context.arena, input.hex);
    if (raw.len == 0) return context.reject("no bytes", .{ .name = "truncated" });
    var value: u64 = raw[0];
    var size: usize = 1;
    for (varint_forms) |form| {
        if (raw[0] != form.marker) continue;
        size += form.width;
        if (raw.len < size) return context.reject("too few bytes", .{ .name = "truncated" });
        value = std.mem.readVarInt(u64, raw[1..size], .little);
        if (value < form.least) return context.reject("a shorter form exists", .{ .name = "non-minimal" });
    }
    return .{ .value = try std.fmt.allocPrint(context.arena, "{d}", .{value}), .size = size };
}

fn scriptnumEncode(input: Integer, context: *Context) !Hex {
    const value = try fromDecimal(context.arena, input.value);
    if (value.eqlZero()) return .{ .hex = "" };
    const raw = try context.arena.alloc(u8, value.bitCountAbs() / 8 + 1);
    value.toConst().abs().writeTwosComplement(raw, .little);
    if (!value.isPositive()) raw[raw.len - 1] |= 0x80;
    return toHex(context.arena, raw);
}

fn scriptnumDecode(input: Hex, context: *Context) !Integer {
    const raw = try fromHex(context.arena, input.hex);
    if (raw.len == 0) return .{ .value = "0" };
    std.mem.reverse(u8, raw);
    const negative = raw[0] >= 0x80;
    raw[0] &= 0x7f;
    if (raw[0] == 0 and (raw.len == 1 or raw[1] < 0x80)) {
        return context.reject("a shorter form exists", .{ .name = "non-minimal" });
    }
    var value = try BigInt.init(context.arena);
    try value.setString(16, (try toHex(context.arena, raw)).hex);
    if (negative) value.negate();
    return toDecimal(value);
}

fn bigintParse(input: Text, context: *Context) !Integer {
    return toDecimal(fromDecimal(context.arena, input.text) catch |err| switch (err) {
        error.InvalidCharacter => return context.reject(@errorName(err), .{}),
        else => return err,
    });
}

fn arithmetic(comptime operation: anytype) fn (Pair, *Context) anyerror!Integer {
    return struct {
        fn call(input: Pair, context: *Context) anyerror!Integer {
            var result = try BigInt.init(context.arena);
            try operation(&result, &try fromDecimal(context.arena, input.a), &try fromDecimal(context.arena, input.b));
            return toDecimal(result);
        }
    }.call;
}

/// Zig has no default for signed division, and makes the caller choose; this truncates.
fn bigintDivmod(input: Pair, context: *Context) !struct { quotient: []const u8, remainder: []const u8 } {
    const divisor = try fromDecimal(context.arena, input.b);
    if (divisor.eqlZero()) return context.reject("division by zero", .{});
    var quotient = try BigInt.init(context.arena);
    var remainder = try BigInt.init(context.arena);
    try quotient.divTrunc(&remainder, &try fromDecimal(context.arena, input.a), &divisor);
    return .{ .quotient = (try toDecimal(quotient)).value, .remainder = (try toDecimal(remainder)).value };
}

fn utf8Validate(input: Hex, context: *Context) !struct { valid: bool } {
    return .{ .valid = std.unicode.utf8ValidateSlice(try fromHex(context.arena, input.hex)) };
}

fn utf8Decode(input: Hex, context: *Context) !Text {
    const lossy = std.unicode.fmtUtf8(try fromHex(context.arena, input.hex));
    return .{ .text = try std.fmt.allocPrint(context.arena, "{f}", .{lossy}) };
}

fn numberFormat(input: Number, context: *Context) !Text {
    return .{ .text = try std.fmt.allocPrint(context.arena, "{}", .{input.number}) };
}

fn numberRound(input: Number, context: *Context) !struct { integer: std.json.Value } {
    var limbs: [2048 / @bitSizeOf(std.math.big.Limb)]std.math.big.Limb = undefined;
    var integer: std.math.big.int.Mutable = .init(&limbs, 0);
    _ = integer.setFloat(@round(input.number), .trunc);
    return .{ .integer = .{ .number_string = try integer.toConst().toStringAlloc(context.arena, 10, .lower) } };
}

fn before(_: void, a: []const u8, b: []const u8) bool {
    return std.mem.lessThan(u8, a, b);
}

fn textSort(input: Items, _: *Context) !Items {
    std.mem.sort([]const u8, input.items, {}, before);
    return input;
}

fn textSplit(input: struct { text: []const u8, separator: []const u8 }, context: *Context) !Items {
    var items: std.ArrayList([]const u8) = .empty;
    var pieces = std.mem.splitSequence(u8, input.text, input.separator);
    while (pieces.next()) |piece| try items.append(context.arena, piece);
    return .{ .items = items.items };
}

pub fn main() !void {
    const method = protocol.method;
    try protocol.serve(.{
        .name = "Zig standard library",
        .version = @import("builtin").zig_version_string,
        .methods = &.{
            method("hash.sha256", Hashing(sha2.Sha256).digest),
            method("hash.sha512", Hashing(sha2.Sha512).digest),
            method("hmac.sha256", Hashing(sha2.Sha256).mac),
            method("hmac.sha512", Hashing(sha2.Sha512).mac),
            method("stream.update", streamUpdate),
            method("stream.finish", streamFinish),
            method("checksum.crc32", crc32),
            method("hex.encode", hexEncode),
            method("hex.decode", hexDecode),
            method("base64.encode", base64Encode),
            method("base64.decode", base64Decode),
            method("varint.encode", varintEncode),
            method("varint.decode", varintDecode),
            method("scriptnum.encode", scriptnumEncode),
            method("scriptnum.decode", scriptnumDecode),
            method("bigint.parse", bigintParse),
            method("bigint.add", arithmetic(BigInt.add)),
            method("bigint.mul", arithmetic(BigInt.mul)),
            method("bigint.divmod", bigintDivmod),
            method("utf8.validate", utf8Validate),
            method("utf8.decode", utf8Decode),
            method("number.format", numberFormat),
            method("number.round", numberRound),
            method("text.sort", textSort),
            method("text.split", textSplit),
        },
    });
}

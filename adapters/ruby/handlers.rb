# frozen_string_literal: true

# The built-in corpus's methods, on Ruby's standard library.

require_relative 'protocol'
require 'digest'
require 'openssl'
require 'zlib'

# A varint's first byte, the width that it announces, and the least value of that width.
VARINT_FORMS = { 0xff => [8, 1 << 32], 0xfe => [4, 1 << 16], 0xfd => [2, 0xfd] }.freeze

def bytes(hex) = [hex].pack('H*')
def to_hex(raw) = raw.unpack1('H*')
def utf8(hex) = bytes(hex).force_encoding(Encoding::UTF_8)
def integers(input, *keys) = input.fetch_values(*keys).map { |text| Integer(text, 10) }
def to_little_endian(value, size) = to_hex(Array.new(size) { |i| value[8 * i, 8] }.pack('C*'))
def from_little_endian(raw) = raw.reverse.inject(0) { |value, byte| (value << 8) | byte }
def reject(name, message) = raise(Protocol::Rejection.new(message, name:))

# Reports the exceptions with which the library refuses an input.
def rejecting
  proc do |input|
    yield input
  rescue ArgumentError, ZeroDivisionError, RangeError, JSON::JSONError => e
    raise Protocol::Rejection, e
  end
end

def mac(algorithm)
  proc { |input| { hex: OpenSSL::HMAC.hexdigest(algorithm, bytes(input['key']), bytes(input['hex'])) } }
end

def stream_update(input, context)
  chunk = bytes(input['hex']) * input['repeat']
  (context.state[:hash] ||= Digest::SHA256.new) << chunk
  { length: context.state[:length] = context.state.fetch(:length, 0) + chunk.bytesize }
end

def varint_encode(value)
  reject('out-of-range', 'not an unsigned 64-bit integer') unless (0...(1 << 64)).cover?(value)
  marker, (width,) = VARINT_FORMS.find { |_, (_, least)| value >= least }
  marker ? marker.to_s(16) + to_little_endian(value, width) : to_little_endian(value, 1)
end

def varint_decode(raw)
  width, least = VARINT_FORMS.fetch(raw.first, [0, 0])
  reject('truncated', 'too few bytes') if raw.size <= width
  value = width.zero? ? raw.first : from_little_endian(raw[1, width])
  reject('non-minimal', 'a shorter form exists') if value < least
  { value: value.to_s, size: 1 + width }
end

def scriptnum_encode(value)
  return '' if value.zero?

  size = (value.abs.bit_length / 8) + 1
  sign = value.negative? ? 1 << ((8 * size) - 1) : 0
  to_little_endian(value.abs | sign, size)
end

def scriptnum_decode(raw)
  return 0 if raw.empty?

  *low, top = raw
  reject('non-minimal', 'a shorter form exists') if top.nobits?(0x7f) && low.fetch(-1, 0) < 0x80
  from_little_endian([*low, top & 0x7f]) * (top < 0x80 ? 1 : -1)
end

# The shortest digits of a positive number, laid out as ECMAScript does.
def canonical_magnitude(number)
  shortest = number.to_s
  return shortest.sub('.0e', 'e').sub('e-0', 'e-') unless (1e-6...1e21).cover?(number)

  whole, fraction = shortest.to_r.divmod(1)
  # No double in this range has more than 23 decimals.
  "#{whole}.#{(fraction * (10**23)).to_i.to_s.rjust(23, '0')}".sub(/\.?0+\z/, '')
end

def canonical_number(number)
  raise FloatDomainError, number.to_s unless number.finite?
  return '0' if number.zero?

  "#{'-' if number.negative?}#{canonical_magnitude(number.abs)}"
end

# RFC 8785.
def canonical(value)
  case value
  when Hash
    members = value.sort_by { |key, _| key.encode(Encoding::UTF_16BE).b }
    "{#{members.map { |key, member| "#{canonical(key)}:#{canonical(member)}" }.join(',')}}"
  when Array then "[#{value.map { |item| canonical(item) }.join(',')}]"
  when Numeric then canonical_number(value.to_f)
  else JSON.generate(value)
  end
end

METHODS = {
  'hash.sha256' => proc { |input| { hex: Digest::SHA256.hexdigest(bytes(input['hex'])) } },
  'hash.sha512' => proc { |input| { hex: Digest::SHA512.hexdigest(bytes(input['hex'])) } },
  'hmac.sha256' => mac('SHA256'),
  'hmac.sha512' => mac('SHA512'),
  'stream.update' => method(:stream_update),
  'stream.finish' => proc { |_, context| { hex: context.state.fetch(:hash, Digest::SHA256.new).hexdigest } },
  'checksum.crc32' => proc { |input| { crc: Zlib.crc32(bytes(input['hex'])) } },
  'hex.encode' => proc { |input| { text: to_hex(input['bytes'].pack('C*')) } },
  'hex.decode' => proc { |input| { bytes: bytes(input['text']).bytes } },
  # These two are Base64.strict_encode64 and Base64.decode64, which Ruby 3.4 moved to a gem.
  'base64.encode' => proc { |input| { text: [bytes(input['hex'])].pack('m0') } },
  'base64.decode' => proc { |input| { hex: to_hex(input['text'].unpack1('m')) } },
  'varint.encode' => proc { |input| { hex: varint_encode(*integers(input, 'value')) } },
  'varint.decode' => proc { |input| varint_decode(bytes(input['hex']).bytes) },
  'scriptnum.encode' => proc { |input| { hex: scriptnum_encode(*integers(input, 'value')) } },
  'scriptnum.decode' => proc { |input| { value: scriptnum_decode(bytes(input['hex']).bytes).to_s } },
  'bigint.parse' => rejecting { |input| { value: Integer(input['text'], 10).to_s } },
  'bigint.add' => proc { |input| { value: integers(input, 'a', 'b').inject(:+).to_s } },
  'bigint.mul' => proc { |input| { value: integers(input, 'a', 'b').inject(:*).to_s } },
  'bigint.divmod' => rejecting do |input|
    quotient, remainder = integers(input, 'a', 'b').inject(:divmod)
    { quotient: quotient.to_s, remainder: remainder.to_s }
  end,
  'bigint.modpow' => rejecting do |input|
    base, exponent, modulus = integers(input, 'base', 'exponent', 'modulus')
    { value: base.pow(exponent, modulus).to_s }
  end,
  'utf8.validate' => proc { |input| { valid: utf8(input['hex']).valid_encoding? } },
  'utf8.decode' => proc { |input| { text: utf8(input['hex']).scrub } },
  'json.canonical' => rejecting { |input| { text: canonical(JSON.parse(input['text'])) } },
  'number.format' => proc { |input| { text: input['number'].to_f.to_s } },
  'number.round' => proc { |input| { integer: input['number'].to_f.round } },
  'text.lower' => proc { |input| { text: input['text'].downcase } },
  'text.upper' => proc { |input| { text: input['text'].upcase } },
  'text.sort' => proc { |input| { items: input['items'].sort } },
  'text.split' => proc { |input| { items: input['text'].split(input['separator']) } }
}.freeze

Protocol.serve(name: 'Ruby standard library', version: RUBY_VERSION, methods: METHODS)

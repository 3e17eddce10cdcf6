# frozen_string_literal: true

require 'json'

# Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line.
# Copy this file unchanged, and call Protocol.serve with a table of handlers.
module Protocol
  # Move stdin and stdout to descriptors of our own. The library's are empty, and stderr.
  REQUESTS = $stdin.dup.set_encoding(Encoding::UTF_8)
  REPLIES = $stdout.dup.binmode
  REPLIES.sync = true
  $stdin.reopen(File::NULL)
  $stdout.reopen($stderr)
  private_constant :REQUESTS, :REPLIES

  # An answer other than an output. Any other exception counts as a crash.
  class Refusal < StandardError
    def initialize(rpc_code, cause, data = {})
      super(cause.to_s)
      @rpc_code = rpc_code
      @data = data.compact
    end

    def to_h = { code: @rpc_code, message: Exact.text(message), data: @data }
  end

  # The implementation refused the input.
  class Rejection < Refusal
    def initialize(cause, name: nil, code: nil) = super(1, cause, { name:, code: })
  end

  # The implementation lacks what this input needs.
  class Unsupported < Refusal
    def initialize(cause) = super(2, cause)
  end

  # The work went past one of the context's limits.
  class LimitReached < Refusal
    def initialize(cause) = super(3, cause)
  end

  # What a handler may know besides its input. `limits` may hold 'steps' and 'gas'. `state` is kept
  # from one step of a session to the next. `attached` may be given :usage, :trace and :meta, which
  # are sent beside the output and never compared.
  Context = Struct.new(:method_name, :limits, :trace_wanted, :session, :session_end, :state, :attached)

  # Refuses what the json library would change, on the way in and on the way out.
  module Exact
    STRING = /"(?:[^"\\]++|\\.)*+"/
    ESCAPE = /\\ud[89ab]\h\h\\ud[c-f]\h\h|(\\ud[89a-f]\h\h)|\\./i
    # The to_json that any object has, which writes its to_s.
    FALLBACK = Object.instance_method(:to_json).owner

    module_function

    def parse(line)
      line.scan(ESCAPE) { |(lone)| raise EncodingError, "UTF-8 cannot hold the surrogate #{lone}" if lone }
      line = line.gsub(/#{STRING}|(?<![eE])-0(?![\d.eE])/o) { _1 == '-0' ? '-0.0' : _1 } if line.include?('-0')
      value = JSON.parse(line, max_nesting: false)
      raise KeyError, 'the input repeats a key' if check(value) < line.gsub(STRING, '').count(':')

      value
    rescue TypeError
      raise RangeError, 'a number in the input is out of range for a Float'
    end

    # Returns how many keys the value has, at any depth.
    def check(value)
      case value
      when Hash then value.sum { |key, member| check_key(key) + check(member) }
      when Array then value.sum { check(_1) }
      else exact?(value) ? 0 : raise(TypeError, "JSON cannot hold #{value.class} #{value.inspect}")
      end
    end

    def check_key(key)
      raise TypeError, "JSON cannot hold the key #{key.inspect}" unless key in String | Symbol | Integer

      check(key) + 1
    end

    def exact?(value)
      case value
      when Float then value.finite?
      when String then value.encoding == Encoding::BINARY ? value.ascii_only? : value.valid_encoding?
      when Symbol, Integer, true, false, nil then true
      else value.class.instance_method(:to_json).owner != FALLBACK
      end
    end

    def text(message) = message.encode(Encoding::UTF_8, invalid: :replace, undef: :replace).scrub
  end

  # Turns each request into its reply.
  class Server
    def initialize(about, handlers)
      @handlers = { 'echo' => proc { |input| input } }.merge(handlers)
      @hello = { protocol: 1, language: 'ruby', methods: @handlers.keys, **about }
      @patience = 1.0 # how many more seconds this process may wait for what handlers leave running
    end

    def reply(line)
      head = { jsonrpc: '2.0', id: line[/"id":\s*(\d+)/, 1].to_i }
      request = Exact.parse(line)
      encode(**head, result: answer(request['method'], request.fetch('params', {})))
    rescue SignalException
      raise
    rescue Exception => e # rubocop:disable Lint/RescueException -- NotImplementedError is no StandardError
      failure(head, e)
    end

    private

    def encode(**message) = JSON.generate(message, max_nesting: false)

    def failure(head, error)
      return encode(**head, error: error.to_h) if error.is_a?(Refusal)

      warn error.full_message
      encode(**head, error: Refusal.new(-32_603, "#{error.class}: #{error.message}").to_h)
    rescue StandardError
      encode(**head, error: Refusal.new(-32_603, "#{error.class}, which cannot be printed").to_h)
    end

    def answer(method, params)
      return @hello if method == 'initialize'

      handler = @handlers.fetch(method) { raise Refusal.new(-32_601, "no method #{method}") }
      context = context_for(method, params)
      output = joining_threads { handler.call(params['input'], context) }
      Exact.check(output)
      { output:, **context.attached }
    end

    # Joining a thread that the handler left running raises its error.
    def joining_threads
      older = Thread.list
      yield
    ensure
      start = now
      deadline = start + [@patience, 0.25].min
      started = (Thread.list - older).each { _1.join([deadline - now, 0].max) }
      @patience -= now - start if started.any?
    end

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    def context_for(method, params)
      session, session_end = params.values_at('session', 'session_end')
      @state = {} unless session && session == @session
      @session = session_end ? nil : session
      Context.new(method, params['limits'] || {}, params['trace'], session, session_end, @state, {})
    end
  end

  # Answers requests until stdin closes. Each handler is called with the input and a Context.
  def self.serve(name:, version:, methods:, tier: nil, meta: nil)
    server = Server.new({ name:, version:, tier:, meta: }.compact, methods)
    REPLIES.write("\n") # Ends a line that the library began as it loaded.
    REQUESTS.each_line { |line| REPLIES.write("#{server.reply(line)}\n") }
  end
end

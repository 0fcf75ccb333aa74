# Serves Debian's Redmine on loopback. Its arguments are the port and the folder for attachments.

# Loaded first, since Redmine's Gemfile does not list it and Bundler would hide it.
require 'webrick'
webrick_folder = File.dirname(Gem.find_files('webrick.rb').first)
require '/usr/share/redmine/config/environment'
$LOAD_PATH << webrick_folder
require 'rack/handler/webrick'

port, files = ARGV
Attachment.storage_path = files
ActionMailer::Base.perform_deliveries = false

# WEBrick writes a head and a body apart, which would otherwise cost each answer a delayed acknowledgement.
no_delay = ->(socket) { socket.setsockopt(:TCP, :NODELAY, true) }
# One request at a time: a thread that waits for SQLite's lock keeps the one that holds it from running.
turn = Mutex.new
app = ->(env) { turn.synchronize { Rails.application.call(env) } }
Rack::Handler::WEBrick.run(app, Host: '127.0.0.1', Port: port.to_i, AccessLog: [], AcceptCallback: no_delay)

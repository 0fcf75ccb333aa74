# Run by `rails runner` on an empty database. Its argument is the administrator's password.
ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
ActionMailer::Base.perform_deliveries = false
Redmine::DefaultData::Loader.load('en')

Setting.notified_events = []
Setting.gravatar_enabled = '0'
Setting.login_required = '1'
Setting.rest_api_enabled = '1'

password = ARGV.first
admin = User.find_by_login('admin')
admin.update!(password: password, must_change_passwd: false, mail_notification: 'none')
User.current = admin

staff = ['Ines Duarte', 'Marek Novak', 'Hana Sato'].map do |name|
  first, last = name.split
  login = first.downcase
  User.create!(login: login, password: password, firstname: first, lastname: last, mail: "#{login}@example.test")
end

things = %w[Forklift Conveyor Shutter Heater Scale Alarm Camera Ramp Pump Freezer Lift Printer Gate]
faults = ['rattles', 'is due for service', 'trips the fuse', 'needs a spare part', 'stops at random']
subjects = faults.product(things).map { |fault, thing| "#{thing} #{fault}" }
trackers = Tracker.sorted.to_a
priorities = IssuePriority.sorted.to_a
developer = Role.find_by_name('Developer')

# Jobs write only to Facilities, so the other two keep their three pages of issues.
{ 'Warehouse' => 62, 'Laboratory' => 57, 'Facilities' => 20 }.each_with_index do |(name, count), place|
  project = Project.create!(name: name, identifier: name.downcase, trackers: trackers,
                            enabled_module_names: %w[issue_tracking time_tracking])
  staff.each { |user| Member.create!(project: project, user: user, roles: [developer]) }
  subjects.rotate(place * 17).first(count).each_with_index do |subject, index|
    Issue.create!(project: project, author: admin, subject: subject, description: "Seen in bay #{index + 1}.",
                  tracker: trackers[index % 3], priority: priorities[index % 4], assigned_to: staff[index / 2 % 3])
  end
end

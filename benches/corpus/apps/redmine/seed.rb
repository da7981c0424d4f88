manager = User.find_by!(login: 'admin')
manager.update!(
  login: ENV.fetch('ADMIN_NAME'), mail: ENV.fetch('ADMIN_EMAIL'), password: ENV.fetch('ADMIN_PASSWORD'),
  firstname: 'Project', lastname: 'Manager', must_change_passwd: false
)
User.current = manager
Setting.notified_events = []

website = Project.create!(name: 'Website', identifier: 'website', description: 'The public website.')
Project.create!(name: 'Payroll', identifier: 'payroll', is_public: false)
Member.create!(project: website, principal: manager, roles: [Role.find_by!(name: 'Manager')])

{
  'Contact form loses its text' => 'Bug',
  'Add a page on opening hours' => 'Feature',
  'Renew the certificate' => 'Support'
}.each do |subject, tracker|
  Issue.create!(project: website.reload, subject: subject, tracker: Tracker.find_by!(name: tracker), author: manager)
end

"""From logs to a leaderboard, figures and one page.

The way is straight: logs -> runs -> standings, charts and examples -> files.
"""
